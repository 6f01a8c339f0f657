import { homedir } from "node:os";
import { join } from "node:path";
import { Refusal } from "../src/errors.ts";
import { writeWhole } from "../src/files.ts";
import { quote } from "../src/jail/run.ts";
import { configFile, type Paths, packageFile, shortHash } from "../src/paths.ts";
import { loadProfile } from "../src/profile/load.ts";

type Service = { name: string; argv: string[]; env: [string, string][]; errors: string };

/** The variables that let the service find the same programs, tmux server and logins as the user's shell. Never a key. */
const passedOn = ["PATH", "LANG", "TMUX_TMPDIR", "XDG_CACHE_HOME", "PI_CODING_AGENT_DIR"];

const keys = `A service does not see your shell's variables, and this file holds no key.
Give each provider a \`key_file\` in the profile, or log in with Pi.`;

/** Writes the unit or agent, and says how to enable it. */
export function installService(paths: Paths, platform: string = process.platform): string {
  loadProfile(paths.profile);
  const env = passedOn.flatMap((name): Service["env"] => (process.env[name] ? [[name, process.env[name]]] : []));
  const service: Service = {
    name: `pipeline-${shortHash(paths.state)}`,
    argv: [process.execPath, packageFile("bin/pipeline.js"), "--project", paths.profile, "run"],
    env: [...env, ["PIPELINE_STATE_DIR", paths.state]],
    errors: join(paths.state, "supervisor.err"),
  };
  const odd = [...service.argv, ...service.env.flat()].find((word) => /\p{Cc}/u.test(word));
  if (odd) throw new Refusal(`A service file cannot hold the control character in ${JSON.stringify(odd)}.`);

  if (platform === "darwin") {
    const file = join(homedir(), "Library/LaunchAgents", `${service.name}.plist`);
    writeWhole(file, launchdAgent(service));
    writeWhole(service.errors, "");
    return `Wrote ${file}. To start it now and at each login:\n\n  launchctl bootstrap gui/$(id -u) ${quote(file)}\n\n${keys}`;
  }
  const file = configFile("systemd/user", `${service.name}.service`);
  writeWhole(file, systemdUnit(service));
  return `Wrote ${file}. To start it now and at each boot:

  systemctl --user daemon-reload
  systemctl --user enable --now ${service.name}
  loginctl enable-linger

${keys}`;
}

function systemdUnit({ argv, env }: Service): string {
  const quoted = (word: string): string => `"${word.replaceAll(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;
  // systemd expands variables in the arguments, but not in the program's path.
  const words = argv.map((word, index) => quoted(index > 0 ? word.replaceAll("$", () => "$$") : word));
  return `[Unit]
Description=pipeline supervisor

[Service]
ExecStart=${words.join(" ")}
${env.map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`).join("\n")}
Restart=on-failure
RestartSec=30
# A tmux server that the supervisor started may hold your own sessions too.
KillMode=process

[Install]
WantedBy=default.target
`;
}

function launchdAgent({ name, argv, env, errors }: Service): string {
  const string = (text: string): string =>
    `<string>${text.replaceAll(/[&<>]/g, (c) => `&#${c.codePointAt(0)};`)}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0"><dict>
<key>Label</key>${string(name)}
<key>ProgramArguments</key><array>${argv.map(string).join("")}</array>
<key>EnvironmentVariables</key><dict>${env.map(([key, value]) => `<key>${key}</key>${string(value)}`).join("")}</dict>
<key>StandardErrorPath</key>${string(errors)}
<key>RunAtLoad</key><true/>
<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
<key>ThrottleInterval</key><integer>30</integer>
<key>ExitTimeOut</key><integer>90</integer>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
`;
}
