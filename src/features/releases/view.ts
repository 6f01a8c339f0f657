import type { Status } from "../../api/shapes.ts";
import type { Block, Row, View } from "../../views/model.ts";
import { code, dim, facts, paragraph, plain, present, toned } from "../../views/parts.ts";
import { entryBlock, toneOf } from "../../views/sections/queue.ts";
import type { ShownBuild } from "./status.ts";

export const view: Partial<View> = {
  sections: [
    {
      title: "Builds",
      position: 9,
      empty: 'Nothing has been built. Add [[targets]] to the profile, or gate each night with run.land = "candidate".',
      rows: ({ status }) =>
        present(status.release && releaseRow(status.release, status), ...status.builds.map(buildRow)),
      printed: ({ builds, release }) => [
        builds.length > 0 && [["TARGET", "FOR", "COMMIT", "STATE", "WHY"], ...builds.map(printedBuild)],
        release && `The release ${release.name} ${release.stage}.`,
      ],
    },
  ],
};

const tones = { waiting: "yellow", running: "cyan", green: "green", red: "red" } as const;

function releaseRow({ name, stage, entry: asked }: NonNullable<Status["release"]>, status: Status): Row {
  const entry = status.queue.find(({ id }) => id === asked);
  return {
    key: "release",
    name: [plain(`release ${name} `), toned("yellow", stage)],
    subject: { entry },
    card: () => ({
      title: [plain(`Release ${name}`)],
      badge: entry ? { text: entry.kind, tone: toneOf(entry) } : { text: "under way", tone: "cyan" },
      blocks: present(entry ? entryBlock(entry, status) : paragraph(`It ${stage}.`)),
    }),
  };
}

function buildRow({ target, release, public: publishes, sha, state, at, failure, log }: ShownBuild): Row {
  const name = [plain(present(target, release).join(" "))];
  const cause = release ? `${publishes ? "Publishes" : "Builds"} the release ${release}` : "Runs after each push";
  return {
    key: `build ${target} ${release}`,
    name,
    right: [toned(tones[state], state), dim(` ${sha.slice(0, 7)}`)],
    at,
    card: () => ({
      title: name,
      badge: { text: state, tone: tones[state] },
      blocks: present<Block>(
        paragraph(cause),
        paragraph(failure && `It ${failure}`, "red"),
        facts({ commit: code(sha.slice(0, 10)), log: log && code(log) }),
      ),
    }),
  };
}

const printedBuild = ({ target, release, sha, state, failure, log }: ShownBuild): (string | null)[] => [
  target,
  release ?? "push",
  sha.slice(0, 7),
  state,
  failure && present(failure, log).join(": "),
];
