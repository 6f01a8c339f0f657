import { readdirSync } from "node:fs";

const debianMaven = "/usr/share/maven-repo";
const plugins = ["clean", "resources", "compiler", "surefire"];
/** Maven gives a plugin that names no version of this library one that Debian lacks. */
const utils =
  "<dependencies><dependency><groupId>org.codehaus.plexus</groupId><artifactId>plexus-utils</artifactId><version>2.x</version></dependency></dependencies>";

function pom() {
  const plugin = (name) => {
    const versions = readdirSync(`${debianMaven}/org/apache/maven/plugins/maven-${name}-plugin`);
    return `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${versions.sort((a, b) => b.localeCompare(a, "en", { numeric: true }))[0]}</version>${utils}</plugin>`;
  };
  return `<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version><scope>test</scope></dependency></dependencies>
<build><plugins>${plugins.map(plugin).join("")}</plugins></build></project>\n`;
}

const java = (name) => ({
  [`src/main/java/${name}.java`]: `class ${name} { static int value() { return 2; } }\n`,
  [`src/test/java/${name}Test.java`]: `public class ${name}Test {\n  @org.junit.Test public void value() { org.junit.Assert.assertEquals(2, ${name}.value()); }\n}\n`,
});

const ruby = (name) => ({
  [`lib/${name}.rb`]: `def ${name} = 2\n`,
  [`test/${name}_test.rb`]: `require "minitest/autorun"\nrequire "${name}"\nclass Test_${name} < Minitest::Test\n  def test_value = assert_equal(2, ${name})\nend\n`,
});

const cmakeLists = (...names) =>
  [
    "cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nenable_testing()\n",
    ...names.map((name) => `add_executable(${name} tests/${name}.c)\nadd_test(NAME ${name} COMMAND ${name})\n`),
  ].join("");
const c = (name) => ({
  [`src/${name}.h`]: `static int ${name}(void) { return 2; }\n`,
  [`tests/${name}.c`]: `#include <assert.h>\n#include "../src/${name}.h"\nint main(void) { assert(${name}() == 2); }\n`,
});

const python = (name) => ({
  [`${name}.py`]: "from rates import RATE\n\nVALUE = RATE * 2\n",
  [`tests/test_${name}.py`]: `import unittest, ${name}\n\nclass TestValue(unittest.TestCase):\n    def test_value(self):\n        self.assertEqual(${name}.VALUE, 2)\n`,
});

/**
 * Small projects that real tools can build with no public registry. `needs` is a command that passes if those tools are
 * installed, `home` holds the user's own settings, and `prepare` is what the user ran before their last commit.
 */
export const projects = {
  Maven: {
    needs: `command -v mvn && cd ${debianMaven} && ls junit/junit org/apache/maven/plugins/maven-clean-plugin`,
    files: () => ({
      "pom.xml": pom(),
      ".mvn/jvm.config": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n",
      ...java("Cart"),
    }),
    home: () => ({
      ".m2/settings.xml": `<settings><mirrors><mirror><id>debian</id><mirrorOf>*</mirrorOf><url>file://${debianMaven}</url></mirror></mirrors></settings>`,
    }),
    change: java("Tax"),
  },
  Ruby: {
    needs: `command -v bundle && ruby -e 'require "minitest"; require "rake"'`,
    files: () => ({
      Gemfile: 'gem "minitest"\ngem "rake"\n',
      Rakefile: 'require "rake/testtask"\nRake::TestTask.new { |task| task.pattern = "test/*_test.rb" }\n',
      ...ruby("cart"),
    }),
    change: ruby("tax"),
  },
  CMake: {
    needs: "command -v cmake && command -v cc && command -v make",
    files: () => ({ "CMakeLists.txt": cmakeLists("cart"), ...c("cart") }),
    change: { "CMakeLists.txt": cmakeLists("cart", "tax"), ...c("tax") },
  },
  Make: {
    needs: "command -v cc && command -v make",
    files: () => ({
      Makefile: "test: $(basename $(wildcard tests/*.c))\n\tfor test in $^; do $$test || exit; done\n",
      ...c("cart"),
    }),
    change: c("tax"),
  },
  uv: {
    needs: "command -v uv && command -v python3",
    files: () => ({
      "pyproject.toml":
        '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["rates"]\n',
      ...python("cart"),
    }),
    home: (home) => ({
      ".config/uv/uv.toml": `no-index = true\nfind-links = ["${home}/wheels"]\n`,
      "wheels/rates.py": "RATE = 1\n",
      "wheels/rates-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: rates\nVersion: 1\n",
      "wheels/rates-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      "wheels/rates-1.dist-info/RECORD": "",
    }),
    prepare: "(cd ~/wheels && python3 -m zipfile -c rates-1-py3-none-any.whl rates.py rates-1.dist-info) && uv lock",
    change: python("tax"),
  },
};
