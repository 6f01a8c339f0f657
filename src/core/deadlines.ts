import type { Reducers } from "./reducers.ts";
import type { World } from "./world.ts";

/** A laptop sleeps a few times a day, so this many reach back further than any deadline. */
const keptJumps = 100;

export const clockReducers: Reducers = {
  on: {
    "clock.jumped"(state, { from, by }) {
      state.jumps = [...state.jumps.slice(1 - keptJumps), { from, by }];
    },
  },
};

/** When something that began at `since` has lasted `limit`, leaving out the time for which the machine slept. */
export const deadline = ({ state }: Pick<World, "state">, since: number, limit: number): number =>
  state.jumps.reduce((start, { from, by }) => (start <= from ? start + by : start), since) + limit;

/** Whether that time has come. If not, the loop wakes then. */
export const hasLasted = (world: World, since: number, limit: number): boolean =>
  world.due(deadline(world, since, limit));
