/** How one language writes tests. All but `commentOrString` and `named` are matched against code with its strings blanked. */
export type Language = {
  files: RegExp;
  /** File names that its runners look for. */
  named: RegExp;
  /** Comments, in the first group, and strings. */
  commentOrString: RegExp;
  /** The start of a test, up to the bracket or colon that opens it. The first group is its name, if it is a word. */
  test?: RegExp;
  assertion: RegExp;
  /** What keeps a test from running or failing. */
  skip: RegExp;
  /** What keeps other tests from running, wherever it is. */
  focus?: RegExp;
};

const slashes = String.raw`(\/\/(?!go:build| \+build).*|\/\*[\s\S]*?\*\/)`;
const double = String.raw`"(?:\\.|[^"\\\n])*"`;
const single = String.raw`'(?:\\.|[^'\\\n])*'`;
const pattern = String.raw`(?<=[(,=:] ?)\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\/`;
const either = (...sources: string[]): RegExp => new RegExp(sources.join("|"), "g");

export const javascript: Language = {
  files: /\.[cm]?[jt]sx?$/,
  named: /[._-](test|spec)\.\w+$|(^|\/)test(-[^/]*)?\.\w+$|(^|\/)__tests__\//,
  commentOrString: either(slashes, double, single, "`(?:\\\\[\\s\\S]|[^`\\\\])*`", pattern),
  test: /(?:(?<![.\w$])[xf]?(?:it|test|specify)|\b(?:t|Deno)\.test)(?:\s*\.\s*(?!describe|before|after|step|extend|use)\w+)*\s*\(/g,
  assertion:
    /\b(?:expect(?:\.\w+)?|assert[\w.]*|t\.(?:is|not|ok|true|false|throws\w*|\w*[eE]qual)|(?<!\.)(?:ok|equal|\w*(?:[sS]trict|deep)Equal))\s*\(|\.should\b|\bthrow\b/g,
  skip: /\b(?:it|test|describe|suite|context|t|ctx|this)(?:\s*\.\s*\w+)*\s*(?:\.\s*(?:skip|skipIf|runIf|todo|fails|failing|fixme)\b|\[)|(?<![.\w])(?:x(?:it|test|describe)|skip|pending)\s*\(|[,]\s*\{[^{}]*\b(?:skip|todo|fails)\s*:(?!\s*false)[^{}]*\}\s*,|\bif\s*\(\s*(?:false|0)\s*\)|\bcatch\s*(?:\(\w*\))?\s*\{\s*\}|\b(?:const|let|var|function)\s+(?:test|it|expect|describe)\s*(?:\(|=\s*(?:\(|async|function))/g,
  focus:
    /\b(?:it|test|describe|suite|context)(?:\s*\.\s*\w+)*\s*\.\s*only\b|(?<![.\w])f(?:it|describe)\s*\(\s*["'`]|["'`]\s*,\s*\{[^{}]*\bonly\s*:\s*true|\bprocess\s*\.\s*(?:exit|reallyExit)\s*\(\s*0?\s*\)/g,
};

export const python: Language = {
  files: /\.py$/,
  named: /(^|\/)(test[^/]*|[^/]*_test)\.py$/,
  commentOrString: either("(#.*)", '"""[\\s\\S]*?"""', "'''[\\s\\S]*?'''", double, single),
  test: /^[ \t]*(?:async +)?def +(test\w*)/gm,
  assertion: /\bassert\w*|\bpytest\.(?:raises|warns|fail)\b|\bself\.fail\b|\braise\b/g,
  skip: /\b(?:skip|skipif|skipIf|skipUnless|skipTest|SkipTest|xfail|importorskip|expectedFailure)\b(?!\s*=)|\b__test__\b|\bif +(?:False|0|None) *:|\bexcept\b.*:\s*pass\b|\bsuppress\(|^(?:del +[tT]est|test\w* *= *(?:None|lambda))/gm,
  focus: /\b(?:os\._exit|pytest\.exit)\(|^(?:sys\.)?exit\(0?\)|\bmark\.only\b|^def load_tests\b/gm,
};

export const go: Language = {
  files: /\.go$/,
  named: /(^|\/)(?![_.])[^/]*(?<!_(windows|darwin|plan9|js|wasm|\w*bsd|android|ios|arm|386))_test\.go$/,
  commentOrString: either(slashes, double, single, "`[^`]*`"),
  test: /^func +((?!TestMain\b)(?:Test|Fuzz|Example)(?![a-z])\w*)[^{]*\{/gm,
  assertion: /\b(?:[tbf]|tb)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require)\w*(?:\.\w+)?\(|\bExpect\(/g,
  skip: /\.Skip(?:f|Now)?\(|^\/\/(?:go:build| \+build).*|\bif +false\b|\bruntime\.Goexit\(/gm,
  focus: /\b(?:os|syscall)\.Exit\(0\)|\bF(?:It|Describe|Context)\(/g,
};

export const rust: Language = {
  files: /\.rs$/,
  named: /\.rs$/,
  commentOrString: either(
    slashes,
    'r#+"[\\s\\S]*?"#+',
    String.raw`"(?:\\[\s\S]|[^"\\])*"`,
    String.raw`'(?:\\.|[^'\\])'`,
  ),
  test: /(?:#\[[^\]]*\]\s*){0,9}#\[(?:\w+::)*(?:test|rstest|test_case)\b[^\]]*\][^{]*?\bfn +(\w+)[^{]*\{/g,
  assertion: /\b(?:\w*assert\w*|panic)!|\bassert\w*\(|#\[should_panic/g,
  skip: /#!?\[(?:ignore|should_panic|cfg_attr\([^\]]*ignore|cfg\((?!test\)))|\bif +false\b|\bprocess::exit\(/g,
};

export const shell: Language = {
  files: /\.(sh|bash|bats)$/,
  named: /\.(sh|bash|bats)$/,
  commentOrString: either(String.raw`((?<!\S)#.*)`, double, "'[^'\\n]*'"),
  assertion: /(?<=(?:^|[;&|!({]|\b(?:if|then|do))[ \t]{0,40})(?:\[\[?|test|grep|diff|cmp|assert\w*)(?=\s)/gm,
  skip: /(?<=(?:^|[;&|{]|\b(?:then|do|else))[ \t]{0,40})(?:(?:exit|return)(?: +0)?[ \t]*(?=[;}\n])(?=[\s\S]*\w)|skip\b|exec +(?:true|:))|\|\|\s*(?:true|:|echo\b[^;&\n]*$|exit +0)|\bset +\+e|\bif +false\b|^\s*(?::|true) *(?:<<|\|\|)|[^&]&[ \t]*$/gm,
};

// In these languages the declaration of a test counts as an assertion, so a file that loses a test is seen to.

const ruby: Language = {
  files: /\.(rb|exs?)$/,
  named: /(test|spec)[^/]*$/i,
  commentOrString: either("(#(?!\\{).*)", double, single),
  assertion:
    /\b(?:assert|refute|expect|must_|wont_)\w*|\bis_expected\b|\.should\b|(?<=^[ \t]{0,40})(?:def test_|(?:it|test|specify)(?=[ (]+["']))/gm,
  skip: /^[ \t]*(?:skip|pending|omit|x(?:it|specify|describe|context))\b(?! *=)|\b(?:skip|pending) if\b|, *(?::(?:skip|pending)\b|(?:skip|pending): .* do$)|@\w*tag +(?::skip|skip:)|^=begin|^__END__|\bif +false\b/gm,
  focus:
    /^[ \t]*f(?:it|describe|context)\b(?! *=)|:focus\b|\bfocus: true|^[ \t]*(?:exit!?|at_exit|System\.halt|ExUnit\.configure)(?!\w)/gm,
};

/** Java, Kotlin, C#, PHP, C and C++, and enough of any other language to see a test file go or lose its assertions. */
const other: Language = {
  files: /\.(java|kt|groovy|scala|cs|fs|vb|php|c|cc|cpp|swift|lua|pl|t)$/,
  named: /(test|spec)[^/]*$/i,
  commentOrString: either(slashes, double, String.raw`'(?:\\.|[^'\\])'`),
  assertion:
    /\b(?:[aA]ssert|ASSERT|[eE]xpect|EXPECT|REQUIRE|CHECK)\w*|\.Should\w*\(|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestCase|TestMethod)\b|\bfunction +test|\bTEST(?:_\w+)?\(/g,
  skip: /@(?:Disabled|Enabled|Ignore)\w*|\benabled *= *false|\bassume(?:True|False|That)\(|\[(?:Ignore|Explicit)\b|\bSkip *=|\bAssert\.(?:Skip|Ignore|Inconclusive|Pass)\b|\bmarkTest(?:Skipped|Incomplete)\b|->(?:skip|todo)\(|\bDISABLED_|\b(?:GTEST_)?SKIP\(|^[ \t]*(?:# *if +0|skip|xit|pending)\b/gm,
  focus: /\b(?:System\.exit|Environment\.Exit|exitProcess|_?exit)\(0?\)|->only\(/g,
};

export const languageOf = (path: string): Language | undefined =>
  [javascript, python, go, rust, shell, ruby, other].find(({ files }) => files.test(path));
