import { ci } from "./ci.ts";
import { machines } from "./machines.ts";
import { manager } from "./manager.ts";
import { ntfy } from "./ntfy.ts";
import { pulls } from "./pulls.ts";
import { releases } from "./releases.ts";
import { schedules } from "./schedules.ts";
import { specs } from "./specs.ts";
import { wiki } from "./wiki.ts";

/**
 * The simulated side of each feature. A part has those of these that it needs:
 *
 * - `isOn(scenario)`: whether a history has it; `settings`: its keys of the profile; `initial()`: its fields of `sim`;
 * - `effects`: how the world answers its effects;
 * - `outside(sim)`: what people and other programs do now and then; `mend(sim)`: what only a person can put right;
 * - `afterEvent(sim, event, before)`, `afterTurn(sim)` and `whenQuiet(sim)`: its watches and its promises;
 * - `answered(sim, entry, choice)`: notes what a person says to an entry of the queue;
 * - `dropRoutine(state)`: takes out of a state what would wake the loop for ever, such as a lease.
 */
export const features = [wiki, specs, manager, releases, machines, pulls, ci, schedules, ntfy];
