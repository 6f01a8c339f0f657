import * as z from "zod";

const shape = /^((\*\.(?=.*\.))?[\w-]+(\.[\w-]+)*|\[[\da-f:.]+\])(:[1-9]\d*)?$/;

/** A host, the hosts under a domain, or either with one port. The URL parser knows which numbers are in range. */
export const isHostEntry = (entry: string): boolean =>
  shape.test(entry) && URL.canParse(`http://${entry.replace("*", "any")}`);

export const hostList = z.array(
  z
    .string()
    .trim()
    .toLowerCase()
    .refine(isHostEntry, 'expected a host with no scheme or path: "example.org", "*.example.org" or "localhost:8080"'),
);
