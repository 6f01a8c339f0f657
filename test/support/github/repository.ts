import { found, refuse } from "./state.ts";

export const defaultBranch = (github) => (github.remote ? github.git("symbolic-ref", "--short", "HEAD") : "main");

export function repositoryRoutes(github) {
  const permission = (login) => github.permissions[login] ?? "read";
  return {
    "GET /user": () => ({ login: github.login, type: "User" }),
    "GET /rate_limit": () => ({
      resources: { core: { limit: 5000, remaining: github.remaining, reset: github.resetAt } },
    }),
    "GET ~": () => ({
      full_name: github.repo,
      default_branch: defaultBranch(github),
      has_issues: true,
      allow_squash_merge: github.mergeMethods.includes("squash"),
      allow_rebase_merge: github.mergeMethods.includes("rebase"),
      allow_merge_commit: github.mergeMethods.includes("merge"),
      permissions: {
        admin: permission(github.login) === "admin",
        push: permission(github.login) !== "read",
        pull: true,
      },
    }),
    "GET ~/collaborators/:login/permission": ({ params: { login } }) => ({
      permission: permission(login),
      user: { login },
    }),
    "GET ~/branches/:branch": ({ params: { branch } }) => ({
      name: branch,
      commit: { sha: found(github.tip(branch)) },
      protected: branch in github.protection,
      protection: {
        required_status_checks: {
          enforcement_level: github.protection[branch]?.checks ? "non_admins" : "off",
          contexts: github.protection[branch]?.checks ?? [],
          checks: [],
        },
      },
    }),
    "POST ~/git/refs": () => refuse(422, "Object does not exist"),
    "GET ~/rulesets/:id": ({ params }) => ({
      id: Number(params.id),
      current_user_can_bypass: permission(github.login) === "admin" ? "always" : "never",
    }),
    "GET ~/rules/branches/:branch": ({ params }) => github.rules[params.branch] ?? [],
    "GET ~/branches/:branch/protection": ({ params }) => {
      const rules = github.protection[params.branch] ?? refuse(404, "Branch not protected");
      return {
        required_status_checks: { strict: Boolean(rules.strict), contexts: rules.checks ?? [] },
        required_pull_request_reviews: { required_approving_review_count: rules.reviews ?? 0 },
        enforce_admins: { enabled: Boolean(rules.enforceAdmins) },
        required_signatures: { enabled: Boolean(rules.signatures) },
      };
    },
  };
}
