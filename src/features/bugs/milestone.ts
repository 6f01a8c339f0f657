import type { Status } from "../../api/shapes.ts";

/** Where a bug goes if nobody picks: the milestone that is pointed at, or else the first with open work. */
export const proposedMilestone = (milestones: Status["milestones"]): Status["milestones"][number] | undefined =>
  milestones.find(({ pointed }) => pointed) ?? milestones.find(({ closed, total }) => closed < total);
