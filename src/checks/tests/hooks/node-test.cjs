const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { broken, explain, test } = require("./record.cjs");

const pathOf = (file) => (file?.startsWith("file:") ? fileURLToPath(file) : file && resolve(file));

module.exports = (stream) => {
  const open = [];
  const printed = new Map();
  stream.on("test:stderr", ({ file, message }) =>
    printed.set(pathOf(file), `${printed.get(pathOf(file)) ?? ""}${message}`.slice(-8000)),
  );
  stream.on("test:start", ({ name, nesting }) => {
    open[nesting] = { name, isLeaf: true };
    if (open[nesting - 1]) open[nesting - 1].isLeaf = false;
  });

  function end({ name, nesting, file: location, skip, todo, details: { type, error } = {} }) {
    const file = pathOf(location);
    const names = [...open.slice(0, nesting).map((parent) => parent.name), name];
    const message = error && explain(error.cause ?? error);
    const failedItself = error && error.failureType !== "subtestsFailed";
    const standsForFile = nesting === 0 && resolve(name) === file;
    if (standsForFile) {
      if (failedItself) broken(file, printed.get(file) ?? message);
    } else if (type === "suite") {
      if (failedItself) broken(file, `${names.join(" > ")}: ${message}`);
    } else if (open[nesting]?.isLeaf !== false || failedItself) {
      const isSkipped = [skip, todo].some((mark) => mark !== undefined && mark !== false);
      if (isSkipped) test(names, file, "skipped");
      else test(names, file, error ? "failed" : "passed", message);
    }
  }
  stream.on("test:pass", end).on("test:fail", end);
};
