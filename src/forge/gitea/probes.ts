import { issuesRoute, type Probe, pullsRoute } from "../adapter.ts";

export const giteaProbes: Probe[] = [
  { permission: "write:issue", need: "writes", route: `POST ${issuesRoute}`, params: () => ({ title: "" }) },
  { permission: "write:repository", need: "pulls", route: `POST ${pullsRoute}`, params: () => ({ title: "" }) },
];
