// Tape's own output names no files and flattens subtests, so this listens to the tests themselves.
const { fileURLToPath } = require("node:url");
const { inspect } = require("node:util");
const { broken, explain, test } = require("./record.cjs");

module.exports = ({ prototype }) => {
  const { push } = prototype;
  let outermost;
  prototype.push = function (each) {
    outermost ??= this;
    if (outermost === this) listen(each, [], callingFile());
    return push.call(this, each);
  };
  process.on("uncaughtExceptionMonitor", (error) => broken("tape stopped", explain(error)));
};

function listen(each, parents, file) {
  const names = [...parents, each.name];
  const failures = [];
  let isLeaf = true;
  each.on("test", (child) => {
    isLeaf = false;
    listen(child, names, file);
  });
  each.on("result", (result) => {
    if (result.ok !== false || result.todo) return;
    const { name, expected, actual, at } = result;
    failures.push(`${name}\nexpected: ${inspect(expected)}\nactual: ${inspect(actual)}\nat: ${at}`);
  });
  each.once("end", () => {
    if (failures.length > 0) test(names, file, "failed", failures.join("\n"));
    else if (isLeaf) test(names, file, each["_skip"] || each["_todo"] ? "skipped" : "passed");
  });
}

function callingFile() {
  const files = [...String(new Error("here").stack).matchAll(/(?:\(|at )((?:file:\/\/)?\/.*):\d+:\d+\)?$/gm)];
  const file = files.map((match) => match[1]).find((path) => !path.includes("/node_modules/"));
  return file?.startsWith("file:") ? fileURLToPath(file) : file;
}
