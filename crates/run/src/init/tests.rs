use std::collections::BTreeMap;

use super::*;

#[derive(Clone)]
struct Folder(BTreeMap<String, String>);

impl Files for Folder {
    fn list(&self) -> Vec<String> {
        let is_own = |path: &&String| !path.starts_with('.') && !path.starts_with("node_modules");
        self.0.keys().filter(is_own).cloned().collect()
    }

    fn exists(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    fn read(&self, path: &str) -> Option<String> {
        self.0.get(path).cloned()
    }
}

const VITEST: &str = r#"{ "type": "module", "devDependencies": { "vitest": "^5.0.0" } }"#;
const PLAYWRIGHT: &str = r#"{ "devDependencies": { "@playwright/test": "1" } }"#;
const JEST: &str = r#"{ "devDependencies": { "jest": "30" } }"#;

fn options() -> InitOptions {
    InitOptions {
        install: true,
        node: (24, 0),
        ..InitOptions::default()
    }
}

/// Also checks that the plan only adds, and that a second one has nothing to do.
fn run_with(options: &InitOptions, manifest: &str, files: &[(&str, &str)]) -> InitPlan {
    let ours = [
        ("package.json", manifest),
        ("node_modules/adjudge/package.json", r#"{"version":"1"}"#),
    ];
    let all = files
        .iter()
        .chain(&ours)
        .map(|&(path, text)| (path.into(), text.into()));
    let mut folder = Folder(all.collect());
    let first = plan(&folder, options).unwrap();
    for InitWrite { path, text, is_new } in &first.writes {
        let before = folder.0.insert(path.clone(), text.clone());
        assert_eq!(before.is_none(), *is_new, "{path}");
        let mut after = text.chars();
        assert!(
            before
                .unwrap_or_default()
                .chars()
                .all(|c| after.any(|it| it == c)),
            "{text}"
        );
    }
    let second = plan(&folder, options).unwrap();
    assert!(
        second.writes.is_empty(),
        "{:?} after {:?}",
        second.writes,
        first.writes
    );
    first
}

fn run(manifest: &str, files: &[(&str, &str)]) -> InitPlan {
    run_with(&options(), manifest, files)
}

fn edited(manifest: &str, path: &str, source: &str) -> Option<String> {
    let plan = run(manifest, &[(path, source)]);
    let write = plan.writes.into_iter().find(|write| write.path == path);
    assert_eq!(
        write.is_none(),
        plan.text.contains("yourself"),
        "{}",
        plan.text
    );
    Some(write?.text)
}

/// What is between `«` and `»` is what must be inserted.
fn assert_edit(manifest: &str, path: &str, marked: &str) {
    let source = String::from_iter(marked.split(['«', '»']).step_by(2));
    assert_eq!(
        edited(manifest, path, &source),
        Some(marked.replace(['«', '»'], ""))
    );
}

#[test]
fn adds_to_vitests_reporters_in_the_files_own_style() {
    for marked in [
        "import { «configDefaults, »defineConfig } from 'vitest/config'\nexport default defineConfig({\n  test: {\n    globals: true, // handy\n«    reporters: [...configDefaults.reporters, 'adjudge/vitest/reporter'],\n»  },\n})",
        "«import { configDefaults } from \"vitest/config\";\r\n»import x from \"x\";\r\nexport default {\r\n\tplugins: [x(/[/}]/, `${{ a: '}' }.a}`)]«,\r\n\ttest: { reporters: [...configDefaults.reporters, \"adjudge/vitest/reporter\"] }»\r\n};",
        "// Ours\rexport default {\r  test: {\r    reporters: [\r      \"dot\", // short\r«      \"adjudge/vitest/reporter\",\r»    ],\r  },\r}",
        r#"export default { test: { reporters: «[»"dot"«, "adjudge/vitest/reporter"]» } } satisfies Config"#,
        r#"export default defineConfig(({ mode }) => ({ test: { "reporters": [["junit", {}], ...more«, "adjudge/vitest/reporter"»] } }))"#,
        r#"export default defineConfig(async () => { const a = 1 / 2; return { ...base, test: { reporters: ["dot"«, "adjudge/vitest/reporter"»] } }; })"#,
        r#"const config: Config = { test: { reporters: ci ? ["dot"«, "adjudge/vitest/reporter"»] : «[»"tree"«, "adjudge/vitest/reporter"]» } }
           export default config"#,
        r#"/* "adjudge/vitest/reporter" */ module.exports = { test: { reporters: [«...require("vitest/config").configDefaults.reporters, "adjudge/vitest/reporter"»] } }"#,
    ] {
        assert_edit(VITEST, "vite.config.ts", marked);
    }
    let marked = "«/// <reference types=\"vitest/config\" />\n»export default {« test: { reporters: [\"default\", \"adjudge/vitest/reporter\"] } »}";
    assert_edit(&VITEST.replace("5.0", "4.1"), "vite.config.ts", marked);
}

#[test]
fn adds_to_playwrights_reporters() {
    for marked in [
        r#"export default defineConfig<Options>({ reporter: «[[»"html"«], ["adjudge/playwright/reporter"]]» });"#,
        r#"module.exports = { reporter: [["dot"],« ["adjudge/playwright/reporter"],»] };"#,
        r#"export default { use: { reporter: 1 }«, reporter: [["list"], ["adjudge/playwright/reporter"]]» };"#,
    ] {
        assert_edit(PLAYWRIGHT, "playwright.config.ts", marked);
    }
}

#[test]
fn leaves_a_config_that_only_running_it_could_explain() {
    for source in [
        "export default { ...base }",
        "export default { test: { reporters: ['dot'], ...more } }",
        "export default { test: { reporters } }",
        "export default { test: { reporters: list } }",
        "export default { test: { get reporters() { return [] } } }",
        "export default { test: shared }",
        "export default { [name]: 1 }",
        "export default mergeConfig(viteConfig, {})",
        "export default withPlugin({})",
        "export default ci ? {} : { test: {} }",
        "export default () => { if (ci) return base; return {} }",
        "const config = {}; config.test = other; export default config",
        "module.exports = {}; module.exports.test = other",
        "export { default } from './other'",
        "export default { a: 'open }",
        "",
    ] {
        assert_eq!(edited(VITEST, "vitest.config.ts", source), None, "{source}");
    }
}

#[test]
fn follows_a_merge_with_a_vite_config_that_says_nothing_of_tests() {
    let merged = (
        "vitest.config.ts",
        "export default mergeConfig(viteConfig, defineConfig({}))",
    );
    let count = |vite| {
        run(VITEST, &[merged, ("vite.config.ts", vite)])
            .writes
            .len()
    };
    assert_eq!(count("export default { plugins: [] }"), 2);
    assert_eq!(count("export default { test: { reporters: 'dot' } }"), 1);
}

fn test_path(manifest: &str, files: &[(&str, &str)]) -> String {
    run(manifest, files).writes.pop().unwrap().path
}

#[test]
fn puts_the_test_where_the_runner_looks() {
    let vitest = |test: &str, path: &str| {
        let config = format!("export default {{ test: {{ {test} }} }}");
        let member = (
            "packages/a/vite.config.js",
            "export default { test: { dir: 'spec' } }",
        );
        let files = [
            ("vitest.config.ts", &*config),
            ("packages/a/package.json", "{}"),
            member,
        ];
        assert_eq!(test_path(VITEST, &files), path, "{test}");
    };
    vitest("", "tests/adjudge.test.js");
    vitest(
        "include: ['src/**/*.{eval,check}.?(c|m)[jt]s']",
        "src/adjudge.eval.js",
    );
    vitest("include: ['./spec/*.ts']", "spec/adjudge.ts");
    vitest(
        "exclude: [...configDefaults.exclude, 'tests']",
        "adjudge.test.js",
    );
    vitest(
        "projects: ['packages/*']",
        "packages/a/spec/tests/adjudge.test.js",
    );
    vitest(
        "projects: [{ test: { browser: {} } }, { test: { include: ['unit/*.test.ts'] } }]",
        "unit/adjudge.test.ts",
    );
    let playwright = |fields: &str, path: &str| {
        let config = format!("export default {{ {fields} }}");
        let files = [("playwright.config.ts", &*config), ("tsconfig.json", "{}")];
        assert_eq!(test_path(PLAYWRIGHT, &files), path, "{fields}");
    };
    playwright("testDir: './e2e'", "e2e/adjudge.spec.ts");
    playwright(
        "testDir: 'e2e', testMatch: 'e2e/*.e2e.ts'",
        "e2e/adjudge.e2e.ts",
    );
    playwright(
        r"projects: [{ testMatch: /\.setup\.ts/ }, { testDir: 'ui', use: { ...devices.a } }]",
        "ui/adjudge.spec.ts",
    );
    let roots = (
        "jest.config.js",
        "module.exports = { roots: ['<rootDir>/src'] }",
    );
    assert_eq!(test_path(JEST, &[roots]), "src/adjudge.test.js");
    let node = r#"{ "scripts": { "test": "tsc && tsx --test 'spec/**/*.spec.ts'" } }"#;
    assert_eq!(test_path(node, &[]), "spec/adjudge.spec.ts");
    let deno = (
        "deno.jsonc",
        r#"{ "test": { "include": ["src/"] } } // tests"#,
    );
    assert_eq!(test_path("{}", &[deno]), "src/adjudge.test.ts");
}

#[test]
fn copies_a_neighbour_and_says_so_where_it_cannot_read_the_pattern() {
    let manifest = r#"{ "jest": { "rootDir": "src", "testRegex": ".*\\.spec\\.ts$" } }"#;
    let plan = run(manifest, &[("src/app.spec.ts", "it()")]);
    assert_eq!(plan.writes[0].path, "src/adjudge.spec.ts");
    assert!(plan.text.contains("does not say plainly where Jest looks"));
}

#[test]
fn keeps_two_runners_tests_apart_or_says_that_it_cannot() {
    let both = r#"{ "devDependencies": { "vitest": "5", "@playwright/test": "1" } }"#;
    let playwright = (
        "playwright.config.js",
        "export default { testDir: 'tests' }",
    );
    let plan = run(both, &[playwright]);
    let paths = Vec::from_iter(plan.writes.iter().map(|write| &write.path));
    assert_eq!(
        paths,
        ["vitest.config.mjs", "adjudge.test.js", playwright.0]
    );
    let advice = r#"add "tests/adjudge.spec.js" to `test.exclude` in vitest.config.mjs"#;
    assert!(plan.text.contains(advice), "{}", plan.text);
    let followed = (
        "vitest.config.mjs",
        "export default { test: { exclude: ['tests/adjudge.spec.js'] } }",
    );
    assert_eq!(
        test_path(both, &[playwright, followed]),
        "tests/adjudge.spec.js"
    );
}

#[test]
fn a_vitest_that_joins_jest_takes_none_of_its_tests_and_gives_it_none() {
    let options = InitOptions {
        runner: Some(RunnerName::Vitest),
        ..options()
    };
    let jests = ("tests/adjudge.test.js", "require('adjudge')");
    let plan = run_with(&options, JEST, &[jests]);
    assert!(plan.writes[0].text.contains(search::EVALS));
    assert!(
        plan.text.contains("vitest run evals/adjudge.eval.js"),
        "{}",
        plan.text
    );

    let vite = ("vite.config.js", "export default {}");
    let plan = run_with(&options, JEST, &[jests, vite]);
    assert_eq!(plan.writes.len(), 1);
    assert!(
        plan.text
            .contains("`testPathIgnorePatterns` in jest.config.js")
    );
    assert!(!plan.text.contains("vitest run"));
    let plan = run_with(&options, &JEST.replace("30", "29"), &[vite]);
    assert_eq!(plan.writes[1].path, "adjudge.test.mjs");
}

#[test]
fn takes_another_name_where_an_unrelated_file_has_the_first() {
    let plan = run(VITEST, &[("tests/adjudge.test.js", "test()")]);
    assert_eq!(plan.writes[1].path, "tests/adjudge-2.test.js");
    assert!(plan.text.contains("vitest run tests/adjudge-2.test.js"));
}

#[test]
fn says_that_a_workspaces_root_needs_the_reporter_too() {
    let is_said = |test: &str| {
        let config = format!("export default {{ test: {{ {test} }} }}");
        let text = run(VITEST, &[("../../vitest.config.ts", &config)]).text;
        text.contains("../../vitest.config.ts has `projects`")
    };
    assert!(is_said("projects: ['packages/*']"));
    assert!(!is_said("projects, reporters: ['adjudge/vitest/reporter']"));
    assert!(!is_said("globals: true"));
}

#[test]
fn installs_only_a_missing_runner_with_the_projects_own_manager() {
    let install =
        |manifest, files: &[(&str, &str)]| run(manifest, files).install.unwrap_or_default();
    assert_eq!(install("{}", &[]), "npm install -D vitest@5");
    assert_eq!(
        install("{}", &[("../../pnpm-lock.yaml", "")]),
        "pnpm add -D vitest@5"
    );
    assert_eq!(
        install("{}", &[("bun.lock", ""), ("../yarn.lock", "")]),
        "bun add -D vitest@5"
    );
    assert_eq!(
        install(r#"{ "packageManager": "yarn@4.1.0" }"#, &[]),
        "yarn add -D vitest@5 vite"
    );
    assert_eq!(install(JEST, &[]), "");
    assert!(
        run(&VITEST.replace("5.0", "3.2"), &[])
            .text
            .contains("update yours first")
    );
    let plan = run_with(
        &InitOptions {
            node: (20, 19),
            ..InitOptions::default()
        },
        "{}",
        &[],
    );
    assert_eq!(plan.install, None);
    assert!(
        plan.text
            .contains("  npm install -D vitest@4\n  npx vitest run")
    );
}

#[test]
fn uses_the_config_that_the_script_names() {
    let manifest = r#"{ "scripts": { "e2e": "playwright test -c e2e/pw.ts --reporter=dot" } }"#;
    let options = InitOptions {
        runner: Some(RunnerName::Playwright),
        ..options()
    };
    let text = run_with(&options, manifest, &[("e2e/pw.ts", "export default {}")]).text;
    assert!(
        text.contains("test --config e2e/pw.ts e2e/adjudge.spec.js"),
        "{text}"
    );
    assert!(text.contains("adjudge report e2e/.adjudge/runs"));
    assert!(text.contains("flag of your `e2e` script"));
}

#[test]
fn any_text_is_left_alone_or_only_added_to() {
    let pieces: Vec<_> = "{|}|[|]|(|)|,|:|test|reporters|include|projects|'é*'|\"|`|${|/|//|/*|*/|\n|...|?|=>|\\|{ test: {|} }|reporters: [|include: '{a,?(b)}[|]'".split('|').collect();
    let mut random = fastrand::Rng::with_seed(20);
    let mut edits = 0;
    for _ in 0..5_000 {
        let body =
            String::from_iter((0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]));
        let source = format!("export default {{ test: {{ {body} }} }}");
        edits += usize::from(edited(VITEST, "vitest.config.ts", &source).is_some());
    }
    assert!(edits > 250);
    assert_eq!(
        edited(VITEST, "vitest.config.ts", &"[".repeat(100_000)),
        None
    );
}
