// GitHub's published OpenAPI description, as a judge of what is sent to the stand-in and what it answers.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";

export const apiVersion = "2026-03-10";

// The package's own entry point would load every edition, which is 400 MB.
const file = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
const description = JSON.parse(readFileSync(file, "utf8"));

const options = { strict: false, validateFormats: false, validateSchema: false, inlineRefs: false };
const ajv = new Ajv({ ...options, code: { optimize: false } });
/** All that is in a URL is text. */
const ajvForUrls = new Ajv({ ...options, coerceTypes: true });
const validators = new Map();

/** Those with fewer parameters come first, so that `/issues/comments` is not taken for an issue. */
const paths = Object.keys(description.paths)
  .filter((path) => /^\/(repos\/|user$|rate_limit$)/.test(path))
  .toSorted((a, b) => a.split("{").length - b.split("{").length)
  .map((path) => ({ path, pattern: new RegExp(`^${path.replaceAll(/\{[\w-]+\}/g, "[^/]+")}$`) }));

/** The documented operation that a request is for. Each of its functions gives what is wrong, as a list. */
export function operationFor({ method, path, query, body }) {
  const verb = method.toLowerCase();
  const template = paths.find((one) => one.pattern.test(path) && description.paths[one.path][verb])?.path;
  if (!template) return undefined;
  const name = `${method} ${template}`;
  const { parameters = [], requestBody, responses } = current(description.paths[template][verb]);
  const status = Object.keys(responses).find((code) => Number(code) < 400);
  const schemaIn = (holder) => current(holder ?? {}).content?.["application/json"]?.schema;
  const ofQuery = () => {
    const known = parameters.map(current).filter((parameter) => parameter.in === "query");
    return { type: "object", properties: Object.fromEntries(known.map((one) => [one.name, one.schema])) };
  };
  return {
    status: Number(status),
    requestFaults: () => [
      ...faults(`${name}: query`, { ...query }, () => ajvForUrls.compile(closed(ofQuery(), true))),
      ...faults(`${name}: body`, body, () => ajv.compile(closed(schemaIn(requestBody) ?? { properties: {} }, true))),
    ],
    replyFaults: (reply) =>
      faults(`${name}: reply`, reply, () => ajv.compile(closed(schemaIn(responses[status]) ?? { not: {} }, false))),
  };
}

function faults(subject, data, compile) {
  if (!validators.has(subject)) validators.set(subject, compile());
  const validate = validators.get(subject);
  if (validate(data)) return [];
  return validate.errors.map(
    (error) => `${subject}${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
  );
}

/** A part of the description as our version of the API has it: a reference is followed, and later changes are applied. */
function current(part) {
  if (part.$ref) {
    const keys = part.$ref.split("/").slice(1);
    return current(keys.reduce((holder, key) => holder[key], description));
  }
  const changes = (part["x-github-breaking-changes"] ?? []).filter(({ version }) => version <= apiVersion);
  return changes.reduce((result, { patch }) => patched(result, patch), part);
}

/** A JSON Merge Patch. */
function patched(target, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = patched(result[key], value);
  }
  return result;
}

/** As JSON Schema that allows no undocumented field. A reply may leave fields out: it has only those that tests need. */
function closed(part, isRequest) {
  if (part.$ref && !isRequest) {
    const $ref = part.$ref.split("/").at(-1);
    if (!ajv.schemas[$ref]) ajv.addSchema(closed(current(part), false), $ref);
    return { $ref };
  }
  const { type, enum: values, nullable, required, items, allOf, oneOf, anyOf = oneOf, ...rest } = current(part);
  const inner = (schema) => closed(schema, isRequest);
  const members = [rest, ...(allOf ?? []).map(current)];
  const fields = members.flatMap(({ properties = {} }) => Object.entries(properties));
  const isClosed = members.some(({ properties }) => properties) && !rest.additionalProperties;
  const schema = {
    ...(type && { type }),
    ...(values && { enum: values }),
    ...(isRequest && required && { required }),
    ...(items && { items: inner(items) }),
    ...(anyOf && { anyOf: anyOf.map(inner) }),
    ...(isClosed && {
      properties: Object.fromEntries(fields.map(([key, value]) => [key, inner(value)])),
      additionalProperties: false,
    }),
  };
  return nullable ? { if: { type: "null" }, else: schema } : schema;
}
