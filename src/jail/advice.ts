import type { Profile } from "../profile/schema.ts";
import { networkOf, type Purpose } from "./hosts.ts";

const offline =
  /ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|(could not|couldn't) resolve|name resolution|network is unreachable|connection refused|dial tcp|blocked by network|UnknownHost|in offline mode|for offline mode|nxdomain|could not reach host|unable to load the service index|dns error/i;
const symptoms: [RegExp, string][] = [
  [/read-only file system|EROFS|operation not permitted/i, "to write outside the tree, add the folder to jail.caches"],
  [
    /no such file|ENOENT|not found|cannot open|permission denied|EACCES/i,
    "to read outside the tree, add the path to jail.readable; for a file that git ignores, add it to jail.copy",
  ],
  [/not set|unbound variable|KeyError|environment variable/i, "to pass a variable in, add it to jail.env"],
];

/** Suggests profile keys for a command that failed in the jail: those that its output points to, or else all. */
export function jailAdvice(profile: Profile, purpose: Purpose, output: string): string {
  const limit = /The command was killed at the limit .*\((jail\.\w+)\)/.exec(output)?.[1];
  if (limit) return `\nIf it needs that much, raise ${limit}.`;
  if (profile.jail.kind === "off") return "";
  const { network, hosts } = networkOf(profile, purpose);
  const all = [...symptoms];
  if (!network) all.unshift([offline, `to reach the network, add "${purpose}" to jail.network`]);
  if (hosts) {
    all.unshift(
      [/The jail refused/, "to reach another host, add it to jail.hosts"],
      [offline, "with jail.hosts, a program has to use the proxy in `https_proxy`, or a listed port of localhost"],
    );
  }
  const likely = all.filter(([symptom]) => symptom.test(output));
  const lines = (likely.length > 0 ? likely : all).map(([, advice]) => `\n- ${advice}`);
  return `\nIf it passes outside the jail:${lines.join("")}`;
}
