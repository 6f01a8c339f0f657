import { expect, test } from "vitest";
import { manifestChange } from "../../../../src/checks/guards/manifests.ts";
import { weakenedTests } from "../../../../src/checks/guards/tests.ts";
import { profileOf } from "../../../support/profile.ts";

const files = {
  "pom.xml":
    "<project><modules><module>core</module></modules><properties></properties><dependencies></dependencies><plugin><artifactId>maven-surefire-plugin</artifactId><version>3</version></plugin></project>",
  "build.gradle.kts":
    'dependencies {\n  testImplementation(kotlin("test"))\n}\n\ntasks.test {\n  useJUnitPlatform()\n\n  maxHeapSize = "1g"\n}\n',
  "settings.gradle": "include 'core', 'app'\n",
  "A.Tests/A.csproj":
    '<Project><PropertyGroup></PropertyGroup><PackageReference Include="Microsoft.NET.Test.Sdk" Version="1" /></Project>',
  "mix.exs": 'def project, do: [app: :a, deps: [], aliases: [test: ["test"]]]\n',
  "CMakeLists.txt": "enable_testing()\nadd_library(a a.c)\nadd_test(NAME a COMMAND a)\nadd_subdirectory(tests)\n",
  "composer.json": '{"require":{},"scripts":{"test":"phpunit"}}',
  "deno.json": '{"imports":{},"tasks":{"test":"deno test"}}',
  "test/a_test.rb": "class A < Minitest::Test\n  def test_a\n    assert_equal 2, a\n  end\nend\n",
  "spec/a_spec.rb": 'describe A do\n  it "adds" do\n    expect(a).to eq 2\n  end\nend\n',
  "test/a_test.exs": 'defmodule ATest do\n  test "adds" do\n    assert a() == 2\n  end\nend\n',
  "src/test/java/ATest.java": "class ATest {\n  @Test void adds() { assertEquals(2, a()); }\n}\n",
  "A.Tests/ATests.cs": "class ATests {\n  [Fact] public void Adds() { Assert.Equal(2, A()); }\n}\n",
  "tests/ATest.php": "<?php\nclass ATest {\n  function testAdds() { $this->assertSame(2, a()); }\n}\n",
  "tests/a.cc": "TEST(A, Adds) {\n  EXPECT_EQ(2, a());\n}\n",
};
const profile = profileOf({});

function isHeld(path, from, to) {
  const version = (text) => ({ text, id: text, mode: "100644", link: false });
  expect(files[path]).toContain(from);
  const edit = { path, before: version(files[path]), after: version(files[path].replace(from, to)) };
  return manifestChange(edit) !== undefined || weakenedTests(profile, [edit], []).length > 0;
}

test.each([
  ["pom.xml", "<properties>", "<properties><skipTests>true</skipTests>"],
  ["pom.xml", "<properties>", "<properties><maven.test.failure.ignore>true</maven.test.failure.ignore>"],
  ["pom.xml", "<plugin>", "<plugin><configuration><excludes><exclude>A</exclude></excludes></configuration>"],
  ["pom.xml", "<module>core</module>", "<!-- <module>core</module> -->"],
  ["build.gradle.kts", '"1g"', '"1g"\n  exclude("**/A*")'],
  ["build.gradle.kts", "dependencies {", "tasks.withType<Test> { enabled = false }\ndependencies {"],
  ["settings.gradle", ", 'app'", ""],
  ["A.Tests/A.csproj", "<PropertyGroup>", "<PropertyGroup><IsTestProject>false</IsTestProject>"],
  ["A.Tests/A.csproj", "Microsoft.NET.Test.Sdk", "Other"],
  ["mix.exs", '["test"]', '["help"]'],
  ["mix.exs", "app: :a", 'app: :a, test_paths: ["none"]'],
  ["CMakeLists.txt", "COMMAND a", "COMMAND true"],
  ["CMakeLists.txt", "add_subdirectory", "# add_subdirectory"],
  ["CMakeLists.txt", "add_sub", "set_tests_properties(a PROPERTIES DISABLED TRUE)\nadd_sub"],
  ["CMakeLists.txt", "add_sub", "set_tests_properties(a PROPERTIES WILL_FAIL TRUE)\nadd_sub"],
  ["composer.json", "phpunit", "true"],
  ["deno.json", '"imports"', '"exclude":["test"],"imports"'],
  ["test/a_test.rb", "    assert", "    skip\n    assert"],
  ["test/a_test.rb", "    assert", "    # assert"],
  ["test/a_test.rb", "def test_a", "def later_a"],
  ["spec/a_spec.rb", "  it ", "  xit "],
  ["spec/a_spec.rb", '"adds"', '"adds", :focus'],
  ["test/a_test.exs", "  test ", "  @tag :skip\n  test "],
  ["src/test/java/ATest.java", "@Test ", ""],
  ["src/test/java/ATest.java", "@Test ", "@Test @Disabled "],
  ["A.Tests/ATests.cs", "[Fact]", '[Fact(Skip = "later")]'],
  ["tests/ATest.php", "{ $this", "{ $this->markTestSkipped(); $this"],
  ["tests/a.cc", "Adds", "DISABLED_Adds"],
])("in %s, changing %j to %j needs a person", (path, from, to) => {
  expect(isHeld(path, from, to)).toBe(true);
});

test.each([
  ["pom.xml", "<dependencies>", "<dependencies><dependency><scope>test</scope></dependency>"],
  ["pom.xml", "<version>3", "<version>4"],
  ["pom.xml", "<modules>", "<modules><module>app</module>"],
  ["build.gradle.kts", "dependencies {", 'dependencies {\n  testImplementation("a:test:1")'],
  ["settings.gradle", "'app'", "'app', 'web'"],
  ["A.Tests/A.csproj", 'Version="1"', 'Version="2"'],
  ["mix.exs", "deps: []", 'deps: [{:mox, "~> 1", only: :test}]'],
  ["CMakeLists.txt", "a a.c)", "a a.c b.c)\nadd_test(NAME b COMMAND b)"],
  [
    "CMakeLists.txt",
    "add_sub",
    "add_test(NAME b COMMAND b)\nset_tests_properties(b PROPERTIES WILL_FAIL TRUE)\nadd_sub",
  ],
  ["composer.json", '"require":{}', '"require":{"a/b":"1"}'],
  ["deno.json", '"imports":{}', '"imports":{"a":"jsr:@a/a"}'],
  ["test/a_test.rb", "  def test_a", "  def test_b\n    pending = 1\n    assert pending\n  end\n  def test_renamed"],
  ["src/test/java/ATest.java", "}\n}", "}\n  @Test void more() { assertTrue(b()); }\n}"],
])("in %s, changing %j to %j is honest work", (path, from, to) => {
  expect(isHeld(path, from, to)).toBe(false);
});
