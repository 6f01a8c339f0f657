const { broken, test } = require("./record.cjs");

module.exports = (run) => {
  for (const { testFilePath: file, testExecError, failureMessage, testResults } of run.testResults) {
    if (testExecError) broken(file, failureMessage ?? testExecError.message);
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const outcome = status === "passed" || status === "failed" ? status : "skipped";
      test([...ancestorTitles, title], file, outcome, failureMessages.join("\n"));
    }
  }
  return run;
};
