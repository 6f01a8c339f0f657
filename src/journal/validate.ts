import * as z from "zod";
import { coreEffects, type EffectKind } from "../core/effects.ts";
import { coreEntries, entryFields } from "../core/entry.ts";
import { coreEvents, type Event } from "../core/events.ts";
import type { EffectFields, FieldsByTag } from "../core/fields.ts";
import { featureRules } from "../rules.ts";

const featureSchemas = featureRules.map(({ schemas }) => schemas ?? {});
const events: FieldsByTag = Object.assign({}, coreEvents, ...featureSchemas.map((one) => one.events));
const entries: FieldsByTag = Object.assign({}, coreEntries, ...featureSchemas.map((one) => one.entries));
const effects: EffectFields = Object.assign({}, coreEffects, ...featureSchemas.map((one) => one.effects));

export const effectKinds = Object.keys(effects) as EffectKind[];

const checkEvent = checker("event", events, (fields) => z.object(fields));
const checkEntry = checker("entry", entries, (fields) => z.object({ ...entryFields, ...fields }));
const checkIntent = checker("effect", effects, ({ intent }) => z.object(intent));
const checkResult = checker("result of", effects, ({ result }) => result);

/** Throws, naming the field, unless an event has the shape of its type. Fields that are not known are let through. */
export function validate(event: Event): void {
  checkEvent(event.type, event);
  if (event.type === "entry.opened") checkEntry(event.entry.type, event.entry);
  else if (event.type === "effect.started") checkIntent(event.effect.kind, event.effect);
  else if (event.type === "effect.done") checkResult(event.kind, event.result);
}

/** A schema is compiled when it is first needed, since most commands read only a few lines. */
function checker<Row>(
  noun: string,
  table: Record<string, Row>,
  build: (row: Row) => z.ZodType,
): (tag: string, value: unknown) => void {
  const schemas = new Map<string, z.ZodType>();
  return (tag, value) => {
    let schema = schemas.get(tag);
    if (!schema) {
      if (!Object.hasOwn(table, tag)) throw new Error(`unknown ${noun} "${tag}"`);
      schema = z.compile(build(table[tag] as Row));
      schemas.set(tag, schema);
    }
    if (z.validate(schema, value)) return;
    const issue = schema.safeParse(value).error?.issues[0];
    if (issue) throw new Error(`the ${noun} "${tag}" has a wrong ${issue.path.join(".") || "value"}: ${issue.message}`);
  };
}
