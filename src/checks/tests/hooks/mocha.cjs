const { broken, explain, test } = require("./record.cjs");

module.exports = ({ prototype }, claim) => {
  const { loadFilesAsync, run } = prototype;
  // Mocha's command may only start another Node, so loading the library is not yet a run.
  let outermost;
  function isOutermost(mocha) {
    if (claim("mocha")) outermost = mocha;
    return outermost === mocha;
  }

  if (loadFilesAsync)
    prototype.loadFilesAsync = function (...args) {
      const isOurs = isOutermost(this);
      return loadFilesAsync.apply(this, args).catch((error) => {
        if (isOurs) broken("mocha could not load the tests", `${error?.stack ?? error}`);
        throw error;
      });
    };

  prototype.run = function (...args) {
    if (!isOutermost(this)) return run.apply(this, args);
    return run
      .apply(this, args)
      .on("pass", (each) => test(each.titlePath(), each.file, "passed"))
      .on("pending", (each) => test(each.titlePath(), each.file, "skipped"))
      .on("fail", (each, error) => {
        if (each.type === "test") test(each.titlePath(), each.file, "failed", explain(error));
        else broken(each.file ?? "mocha", `${each.title}: ${explain(error)}`);
      });
  };
};
