import { variablesLike } from "../../../src/jail/environment.ts";
import {
  gatewayFor,
  hasLogin,
  isSecretVariable,
  keyVariable,
  namedKey,
  usualVariables,
} from "../../../src/profile/keys.ts";
import type { Profile } from "../../../src/profile/schema.ts";

type Access = {
  /** Whether Pi is to use the user's login. */
  login: boolean;
  variables: Record<string, string>;
  /** For the provider in Pi's models.json. It names variables, so that no secret is written to a file. */
  settings: { baseUrl?: string; apiKey?: string; headers?: Record<string, string> };
};

/** How Pi reaches one provider: a credential, with the address and the settings that belong to it. */
export function accessFor(profile: Profile, provider: string): Access {
  const { base_url } = profile.providers[provider] ?? {};
  const usual = variablesLike(new RegExp(`^(${usualVariables(provider).join("|")})$`));
  const keys = usualVariables(provider).filter((name) => usual[name] && isSecretVariable(profile, name));
  const named = namedKey(profile, provider);
  const login = !named && hasLogin(provider);
  // Pi reads no address from the environment, so it would send a gateway's key to the provider itself.
  const gateway = !named && !login && keys.length > 0 ? gatewayFor(profile, provider) : undefined;
  // A server on the user's own machine may want no key, but Pi calls nothing without one.
  const key = named ?? (base_url && !login && !gateway ? (usual[keys[0] ?? ""] ?? "none") : undefined);
  // A region or a resource's name is needed whichever key is used.
  const others = Object.entries(usual).filter(([name]) => !keys.includes(name));
  const headers = gateway && provider === "anthropic" ? customHeaders() : [];
  return {
    login,
    variables: {
      ...(key ? { ...Object.fromEntries(others), [keyVariable]: key } : usual),
      ...Object.fromEntries(headers.map(({ variable, value }) => [variable, value])),
    },
    settings: {
      baseUrl: base_url ?? gateway,
      apiKey: key && `$${keyVariable}`,
      headers:
        headers.length > 0
          ? Object.fromEntries(headers.map(({ name, variable }) => [name, `$${variable}`]))
          : undefined,
    },
  };
}

const customHeaders = (): { name: string; value: string; variable: string }[] =>
  [...(process.env.ANTHROPIC_CUSTOM_HEADERS ?? "").matchAll(/^ *([\w-]+) *: *(\S.*)$/gm)].map(
    ([, name = "", value = ""], index) => ({ name, value: value.trim(), variable: `PIPELINE_HEADER_${index}` }),
  );
