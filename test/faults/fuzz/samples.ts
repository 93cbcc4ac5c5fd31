// Valid input, from which the targets start.

export const EDIT = `diff --git a/src/cart.ts b/src/cart.ts
index 1111111..2222222 100644
--- a/src/cart.ts
+++ b/src/cart.ts
@@ -1,4 +1,4 @@ function total() {
 const rate = 2;

-const label = 'cafe';
+const label = 'café';
 export { label };
@@ -20,2 +20,3 @@
 one();
+two();
 three();
`.replace('\n\n', '\n \n');

const ADDITION = `diff --git "a/docs/na\\303\\257ve name.md" "b/docs/na\\303\\257ve name.md"
new file mode 100644
index 0000000..3333333
--- /dev/null
+++ "b/docs/na\\303\\257ve name.md"
@@ -0,0 +1,2 @@
+# Notes
+++ not a header
\\ No newline at end of file
`;

const DELETION = `diff --git a/old.sql b/old.sql
deleted file mode 100755
index 4444444..0000000
--- a/old.sql
+++ /dev/null
@@ -1,2 +0,0 @@
--- a comment
-select 1;
`;

const RENAME = `diff --git a/lib/a.py b/lib/b.py
similarity index 80%
rename from lib/a.py
rename to lib/b.py
index 5555555..6666666 100644
--- a/lib/a.py
+++ b/lib/b.py
@@ -3 +3 @@
-x = 1
+x = 2
`;

const LINELESS = `diff --git a/run.sh b/run.sh
old mode 100644
new mode 100755
diff --git a/logo.png b/logo.png
index 7777777..8888888 100644
Binary files a/logo.png and b/logo.png differ
`;

const PLAIN = `--- old/main.c\t2024-01-02 10:00:00.000000000 +0100
+++ new/main.c\t2024-01-03 10:00:00.000000000 +0100
@@ -1,2 +1,2 @@
 int a;
-int b;
+long b;
`;

const mail = (digit: string, body: string) =>
  `From ${digit.repeat(40)} Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Change\n\n- Why\n---\n a | 2 +-\n\n${body}-- \n2.39.5\n\n`;

export const PATCHES = [
  EDIT + ADDITION + DELETION,
  RENAME + LINELESS + EDIT,
  PLAIN + PLAIN.replaceAll('main', 'util'),
  mail('a', EDIT) + mail('b', RENAME),
  mail('c', DELETION) + mail('d', PLAIN),
];

export const PATCH_WORDS = [
  ...['diff --git a/yarn.lock b/yarn.lock\n', '--- a/x.ts\n', '+++ b/x.ts\n', '--- /dev/null\n', '+++ /dev/null\n'],
  ...['@@ -1 +1 @@\n', '@@ -0,0 +1 @@\n+new\n', '+added\n', '-removed\n', '\\ No newline at end of file\n', '---\n'],
  ...['From 1234567 x\n', 'commit 1234567\n', 'rename to y.ts\n', 'copy from y.ts\n', 'GIT binary patch\n', '-- \n'],
  ...['new file mode 100644\n', 'deleted file mode 100644\n', 'Binary files a/old.sql and b/old.sql differ\n'],
  ...['0', '9999999999', '..', '\x1b[31m', 'yarn.lock'],
];

export const SETTINGS = `# Review settings
ignore:
  - 'data/**'
  - '*.{snap,golden}'
critical: &core
  - billing/
requireHuman: *core
rules:
  - glob: 'src/**/*.ts'
    pattern: 'console\\.log'
    severity: high
    message: |
      Use the logger.
      Café rules apply.
principles:
  - Log no tokens
  - { text: Wrap errors, domain: api, conviction: 0.5 }
maxCost: 0.5
models:
  security: claude-sonnet-5-6
`;

export const YAML_WORDS = [
  ...[': ', '- ', '? ', '  ', '[', ']', '{', '}', ',', '#', '|', '>', '&a ', '*a', '*core', '<<: ', '---\n', '...\n'],
  ...[
    '!!binary ',
    '!!set ',
    '!!omap ',
    '!!timestamp ',
    '%YAML 1.1\n---\n',
    '~',
    '.nan',
    '.inf',
    '1e999',
    'constructor',
  ],
];

export const SOURCES: Record<string, string> = {
  'a.ts': "import { a } from 'a';\n// note\nexport function f(x: number) {\n  return `a` + /a[/]/.source;\n}\n",
  'a.json': '{\n  "a": [1, -2.5e3, true, null],\n  "b\\n": { "c": "\\u00e9" }\n}\n',
  'a.yml': SETTINGS,
  'a.py': 'import b, a\ndef f(x):\n    """Doc."""\n    return f"{x!r:>{3}}" \'\\x41\'  # noqa\n',
  'a.go': 'package a\n\nimport (\n\t"b"\n)\n\n// F.\nfunc F(x int) string {\n\treturn `r` + "s"\n}\n',
  'a.rs': 'use a::{c, b};\n/// F.\nfn f<\'a>(x: &\'a str) {\n    println!("{}", r#"q"#);\n}\n',
  'a.c': "#include <a.h>\n#define M(x) \\\n  #x\n/* f */\nint f(int x) { return x + 'a'; }\n",
  'a.cpp': 'template <class T> T f(T x) { auto s = R"d(a)d"; return x >> 1\'0; }\n',
  'a.java': 'import a.B;\n/** F. */\nclass A { String f() { return "s"; } }\n',
  'a.cs': 'using A;\nclass B { string F() => @"s" + $"{1}"; }\n',
  'a.rb': 'def f(x)\n  puts "#{x}", \'b\' # note\n  <<~T\n    t\n  T\nend\n',
  'a.php': '<?php\nfunction f($x) { return ["a$x", \'b\']; }\n',
  'a.css': '@media (min-width: 1px) {\n  a > b:hover { color: #FFF; margin: 0.50em url(a.png); }\n}\n',
};

export const SOURCE_WORDS = [...'(){}[]<>"\'`\\/*#,;:=. \na1', '/*', '*/', '//', '${', '"""', 'R"', '=>', 'import '];
