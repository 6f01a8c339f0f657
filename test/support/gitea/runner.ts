/** Registers with a repository as a runner of Gitea Actions would. `finish` takes the next job, and reports a log and a result. */
export async function registerRunner(gitea, { call }) {
  const headers = { "content-type": "application/json" };
  async function ask(method, body) {
    const url = `${gitea.site}/api/actions/runner.v1.RunnerService/${method}`;
    return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
  }
  const { token } = await call("POST", "/actions/runners/registration-token");
  const { runner } = await ask("Register", { name: "tests", token, labels: ["tests"] });
  Object.assign(headers, { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token });
  const take = async () => (await ask("FetchTask", {})).task;
  async function report({ id }, result, lines) {
    const time = new Date().toISOString();
    await ask("UpdateLog", { taskId: id, rows: lines.map((content) => ({ time, content })), noMore: true });
    await ask("UpdateTask", { state: { id, result, stoppedAt: time } });
  }
  return { take, report, finish: async (result, lines) => report(await take(), result, lines) };
}
