// `npm run bench [name…]` runs the benchmarks in this folder, or those named. Each file's default export yields figures.
// Times depend on the machine, so a figure's limit, `most`, is a ratio to its baseline. One with no limit is only reported.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";

const known = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const named = process.argv.slice(2);
const unknown = named.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${known.join(", ")}.`);
  process.exit(2);
}

const row = (...columns) => console.log(columns.map((text, at) => text.padEnd([34, 12, 38, 8, 14, 0][at])).join(""));
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, load ${loadavg()[0]}, Node ${process.version}\n`);
row("", "figure", "baseline", "ratio", "target");
for (const file of named.length > 0 ? named : known) {
  const { default: figures } = await import(`./${file}.bench.ts`);
  for await (const { name, unit, value, baseline, against, most } of figures()) {
    const shown = (number) => `${Number(number.toFixed(1))} ${unit}`;
    const ratio = (number) => (baseline > 0 ? `${(number / baseline).toFixed(2)}×` : shown(number));
    const verdict = most === undefined ? ["not judged"] : [`≤ ${ratio(most)}`, value <= most ? "holds" : "MISSES"];
    row(name, shown(value), `${shown(baseline)}, ${against}`, ratio(value), ...verdict);
    if (verdict.includes("MISSES")) process.exitCode = 1;
  }
}
