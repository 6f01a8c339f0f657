import { readFileSync } from "node:fs";
import { execaSync } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { rebase, squash } from "../../../src/git/changes.ts";
import { commit, repeatableCommit } from "../../../src/git/commits.ts";
import { mergeInto } from "../../../src/git/merges.ts";
import { overlay } from "../../../src/git/overlay.ts";
import { makeCheckout } from "../../support/checkout.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

const hasGpg = !execaSync("gpg", ["--version"], { reject: false }).failed;

const keys = {
  ssh({ at, root, configure }, passphrase) {
    execaSync("ssh-keygen", ["-q", "-t", "ecdsa", "-N", passphrase, "-f", at("key")]);
    writeFiles(root, { ".git/signers": `maintainer@localhost ${readFileSync(at("key.pub"), "utf8")}` });
    configure({ "gpg.format": "ssh", "user.signingKey": "../key", "gpg.ssh.allowedSignersFile": ".git/signers" });
  },
  gpg(_checkout, passphrase) {
    const home = scratchFolder();
    vi.stubEnv("GNUPGHOME", home);
    writeFiles(home, { "gpg-agent.conf": "s2k-count 65536\n" });
    onTestFinished(() => void execaSync("gpgconf", ["--homedir", home, "--kill", "gpg-agent"]));
    const unattended = ["--batch", "--pinentry-mode=loopback", "--passphrase", passphrase];
    execaSync("gpg", [...unattended, "--quick-generate-key", "maintainer <maintainer@localhost>", "ed25519"]);
  },
};

for (const [format, makeKey] of Object.entries(keys)) {
  const signing = test.skipIf(format === "gpg" && !hasGpg && !process.env.CI);

  signing(`squashed, rebased, merged and remade commits are signed with ${format}`, async () => {
    const checkout = makeCheckout();
    makeKey(checkout, "");
    checkout.configure({ "commit.gpgSign": "yes" });
    const { mirror, sha } = await checkout.land();
    const work = await overlay(mirror, sha, sha, [], { new: "new\n" });
    const change = await squash(mirror, sha, work, "Change\n");
    const moved = await commit(mirror, `${sha}^{tree}`, [sha], "Moved\n");
    const project = { mirror, paths: { tree: checkout.at } };
    const rebased = await rebase(project, { base: sha, work, change }, moved);
    const merged = await mergeInto(project, change.head, moved, "Merge");
    const env = { ...mirror.identity, GIT_AUTHOR_DATE: "@1 +0000", GIT_COMMITTER_DATE: "@1 +0000" };
    const remake = (opened) => repeatableCommit(opened, `${sha}^{tree}`, [sha], "Again\n", env);
    const remade = [...(await Promise.all([remake(mirror), remake(mirror)])), await remake(await checkout.open())];

    expect(new Set(remade).size).toBe(1);
    const made = [sha, change.head, rebased.tree.change.head, merged.tree.change.head, remade[0]];
    expect(await mirror.git(["show", "--no-patch", "--format=%G?", ...made])).toBe("G\n".repeat(5));
  });

  signing(`doctor names a key for ${format} that wants a passphrase`, async () => {
    const checkout = makeCheckout();
    makeKey(checkout, "a passphrase");
    checkout.configure({ "commit.gpgSign": "true" });
    await expect((await checkout.proofs()).signing()).rejects.toThrow(
      /did not sign. If it wants a passphrase.*\ngit commit-tree/,
    );
  });
}

test("a signing program that waits for a person is given up on", { tags: ["slow"] }, async () => {
  const { at, configure, script, proofs } = makeCheckout();
  configure({
    "commit.gpgSign": "true",
    "gpg.program": script("waits", `while [ -e ${at("waits")} ]; do sleep 1; done`),
  });
  await expect((await proofs()).signing()).rejects.toThrow("The signing program did not answer");
});
