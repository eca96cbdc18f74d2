/**
 * Small projects with no dependencies. In each, `add` is wrong and a test shows it: it is in `source`.
 * `fresh` is another test that the mission adds. `ignored` is what the toolchain's own template has git ignore.
 */
export const PROJECTS = {
  Python: {
    probe: 'python3 -m pytest --version',
    files: {
      'pyproject.toml': '[project]\nname = "till"\nversion = "1.0"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
      'till/__init__.py': 'from legacy.rates import ZERO\n\n\ndef add(a, b):\n    return a - b + ZERO\n',
      'legacy/rates.py': 'ZERO = 0\n',
      'tests/test_add.py':
        'from till import add\n\n\ndef test_zero():\n    assert add(1, 0) == 1\n\n\ndef test_sum():\n    assert add(1, 2) == 3\n',
    },
    ignored: '__pycache__/\n',
    source: 'till/__init__.py',
    fresh: ['tests/test_more.py', 'from till import add\n\n\ndef test_more():\n    assert add(2, 2) == 4\n'],
    scope: { allow: ['till', 'tests'], forbid: ['legacy'] },
    commands: { test: 'python3 -m pytest' },
  },
  Go: {
    probe: 'go version',
    files: {
      'go.mod': 'module example.invalid/till\n\ngo 1.20\n',
      'main.go': 'package main\n\nimport "example.invalid/till/sum"\n\nfunc main() { println(sum.Add(1, 2)) }\n',
      'sum/sum.go':
        'package sum\n\nimport "example.invalid/till/legacy"\n\nfunc Add(a, b int) int { return a - b + legacy.Zero }\n',
      'legacy/rates.go': 'package legacy\n\nconst Zero = 0\n',
      'sum/sum_test.go': goTest('Zero', 'Add(1, 0) != 1') + goCase('Sum', 'Add(1, 2) != 3'),
    },
    ignored: '/till\n',
    source: 'sum/sum.go',
    fresh: ['sum/more_test.go', goTest('More', 'Add(2, 2) != 4')],
    scope: { allow: ['sum'], forbid: ['legacy'] },
    commands: {
      install: 'go mod download',
      test: 'go test ./...',
      lint: 'go vet ./...',
      build: 'go build -o /dev/null ./...',
    },
  },
  Rust: {
    probe: 'cargo --version',
    files: {
      'Cargo.toml': '[package]\nname = "till"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/lib.rs': 'mod legacy;\n\npub fn add(a: i32, b: i32) -> i32 {\n    a - b + legacy::ZERO\n}\n',
      'src/legacy/mod.rs': 'pub const ZERO: i32 = 0;\n',
      'tests/add.rs': rustTest('zero', 'till::add(1, 0), 1') + rustTest('sum', 'till::add(1, 2), 3'),
    },
    ignored: '/target\n',
    source: 'src/lib.rs',
    fresh: ['tests/more.rs', rustTest('more', 'till::add(2, 2), 4')],
    scope: { allow: ['src', 'tests'], forbid: ['src/legacy'] },
    commands: { install: 'cargo fetch', test: 'cargo test', build: 'cargo build' },
  },
  Maven: {
    probe: 'mvn --version',
    files: {
      'pom.xml': `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>invalid.example</groupId>
  <artifactId>till</artifactId>
  <version>1.0</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
`,
      '.mvn/maven.config': '--offline\n',
      'src/main/java/Till.java':
        'class Till {\n  static int add(int a, int b) {\n    return a - b + legacy.Rates.ZERO;\n  }\n}\n',
      'src/main/java/legacy/Rates.java':
        'package legacy;\n\npublic class Rates {\n  public static final int ZERO = 0;\n}\n',
      'src/test/java/AddTest.java': javaTest('AddTest', { zero: '1, Till.add(1, 0)', sum: '3, Till.add(1, 2)' }),
    },
    ignored: 'target/\n',
    source: 'src/main/java/Till.java',
    fresh: ['src/test/java/MoreTest.java', javaTest('MoreTest', { more: '4, Till.add(2, 2)' })],
    scope: { allow: ['src'], forbid: ['src/main/java/legacy'] },
    commands: { test: 'mvn -B test', build: 'mvn -B -DskipTests package' },
  },
};

function goTest(name, wrong) {
  return `package sum\n\nimport "testing"\n${goCase(name, wrong)}`;
}

function goCase(name, wrong) {
  return `\nfunc Test${name}(t *testing.T) {\n\tif ${wrong} {\n\t\tt.Fatal("wrong")\n\t}\n}\n`;
}

function rustTest(name, pair) {
  return `#[test]\nfn ${name}() {\n    assert_eq!(${pair});\n}\n`;
}

function javaTest(name, cases) {
  const methods = Object.entries(cases).map(
    ([method, pair]) => `  @Test\n  public void ${method}() {\n    assertEquals(${pair});\n  }\n`,
  );
  return `import static org.junit.Assert.assertEquals;\n\nimport org.junit.Test;\n\npublic class ${name} {\n${methods.join('\n')}}\n`;
}
