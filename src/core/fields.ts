import * as z from "zod";

// The building blocks of the schemas that journal lines are checked against. The types are inferred from those schemas.

export const text = z.string();
export const texts = z.array(text);
export const number = z.number();
export const flag = z.boolean();
export const nothing = z.null();
export const textOrNull = text.nullable();
export const optionalText = text.optional();
export const optionalTrue = z.literal(true).optional();

/** The object that some fields describe. */
export type ObjectOf<Fields extends z.ZodRawShape> = keyof Fields extends never
  ? unknown
  : z.infer<z.ZodObject<Fields>>;

/** The fields of each member of a tagged union, by tag. */
export type FieldsByTag = Record<string, z.ZodRawShape>;
export type ObjectsOf<Table extends FieldsByTag> = { [Tag in keyof Table]: ObjectOf<Table[Tag]> };

/** For each kind of effect: the fields of its intent, and the result that it reports. */
export type EffectFields = Record<string, { intent: z.ZodRawShape; result: z.ZodType }>;
export type EffectsOf<Table extends EffectFields> = {
  [Kind in keyof Table]: { intent: ObjectOf<Table[Kind]["intent"]>; result: z.infer<Table[Kind]["result"]> };
};
