import { expect, test } from "vitest";
import { lacks, maintained } from "../support/repository.ts";
import { bash, coding, done } from "../support/scripts.ts";

test.skipIf(lacks("git-lfs"))(
  "work lands on a repository with LFS, a submodule and tags",
  { tags: ["slow"] },
  async () => {
    const edits = {
      1: `printf new > new.bin; echo '[ "$(cat new.bin)" = new ]' > test/new.sh`,
      2: `git -C lib checkout -q origin/main; echo 'test -f lib/later' > test/later.sh`,
    };
    const { pipeline, file, drain, status, landed, sh, scratch, remote } = await maintained(
      `git config --global protocol.file.allow always; git lfs install; git lfs track '*.bin'; printf old > old.bin
     git init -q ../lib; (cd ../lib; echo lib > name; save); git submodule -q add ../lib lib; (cd ../lib; touch later; save)
     git tag -am One v1; echo '[ "$(cat old.bin lib/name)" = oldlib ]; git describe | grep ^v1-' > test/base.sh`,
      { script: coding(({ item }) => ({ calls: [bash(edits[item]), done()] })) },
    );
    expect(await pipeline("doctor")).toMatch(/✓ Git LFS.*✓ submodules: lib is checked out.*Ready/s);
    for (const id of [1, 2]) file(id);
    await drain();
    expect(landed()).toEqual(["Issue 1 (#1)"]);
    expect((await status()).queue).toMatchObject([
      { item: "2", text: expect.stringContaining("a submodule's pointer") },
    ]);

    await pipeline("approve", "2");
    await drain();
    const clone = `git clone -q --recurse-submodules -b integration ${remote} copy; cd copy`;
    expect(sh(`${clone}; ls lib/later; git lfs ls-files -n; cat new.bin`, scratch)).toBe(
      "lib/later\nnew.bin\nold.bin\nnew",
    );
  },
);
