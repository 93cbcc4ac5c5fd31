// Builds the VS Code extension, with the command inside it, for this platform.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { bundleOptions } from './bundle-options.mjs';
import { installOnDemand } from './install-on-demand.mjs';
import { inputsOf, writeNotices } from './write-notices.mjs';

const SOURCE = 'clients/vscode';
const TOOLS = resolve(SOURCE, 'packaging');

/** VS Code's name for each platform, and libsql's native package for it. */
const NATIVE_PACKAGES = {
  'linux-x64': '@libsql/linux-x64-gnu',
  'linux-arm64': '@libsql/linux-arm64-gnu',
  'alpine-x64': '@libsql/linux-x64-musl',
  'alpine-arm64': '@libsql/linux-arm64-musl',
  'darwin-x64': '@libsql/darwin-x64',
  'darwin-arm64': '@libsql/darwin-arm64',
  'win32-x64': '@libsql/win32-x64-msvc',
};

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const writeJson = (file, value) => writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

function currentTarget() {
  const isMusl = process.platform === 'linux' && !process.report.getReport().header.glibcVersionRuntime;
  const target = `${isMusl ? 'alpine' : process.platform}-${process.arch}`;
  if (target in NATIVE_PACKAGES) return target;
  throw new Error(`The extension cannot be built for ${target}, only for ${Object.keys(NATIVE_PACKAGES).join(', ')}.`);
}

function loadVsce() {
  installOnDemand(TOOLS);
  return createRequire(join(TOOLS, 'package.json'))('@vscode/vsce');
}

/** Copies an installed package and what it depends on, each as Node would find it from the folder `from`. */
function copyPackage(name, from, modules) {
  const candidates = createRequire(resolve(from, 'package.json')).resolve.paths(name);
  const folder = candidates.map((dir) => join(dir, name)).find((dir) => existsSync(dir));
  if (!folder) throw new Error(`The package ${name} is not installed. Run \`npm ci\` first.`);
  cpSync(folder, join(modules, name), { recursive: true, filter: (path) => path !== join(folder, 'node_modules') });
  const { dependencies = {} } = readJson(join(folder, 'package.json'));
  for (const dependency of Object.keys(dependencies)) copyPackage(dependency, folder, modules);
}

function stageCommand(dist, target) {
  execFileSync(process.execPath, ['scripts/build.mjs', dist], { stdio: 'inherit' });
  writeJson(join(dist, 'package.json'), { type: 'module' });
  for (const name of ['libsql', NATIVE_PACKAGES[target]]) copyPackage(name, '.', join(dist, 'node_modules'));
}

async function stageExtension(stage) {
  const { metafile } = await build({
    ...bundleOptions,
    entryPoints: [`${SOURCE}/extension.ts`],
    outfile: join(stage, 'extension.cjs'),
    format: 'cjs',
    external: ['vscode'],
    banner: {},
    metafile: true,
  });
  writeNotices(stage, inputsOf(metafile));
  const { version } = readJson('package.json');
  writeJson(join(stage, 'package.json'), { ...readJson(`${SOURCE}/package.json`), version });
  cpSync('LICENSE', join(stage, 'LICENSE'));
  for (const name of ['README.md', 'media']) {
    if (existsSync(join(SOURCE, name))) cpSync(join(SOURCE, name), join(stage, name), { recursive: true });
  }
  // Everything staged is meant to ship, but vsce warns unless something says so.
  writeFileSync(join(stage, '.vscodeignore'), '');
}

const packagePath = resolve(process.argv[2] ?? '.cache/winnow.vsix');
const target = currentTarget();
const vsce = loadVsce();
const stage = mkdtempSync(join(tmpdir(), 'winnow-vsix-'));
try {
  await stageExtension(stage);
  stageCommand(join(stage, 'dist'), target);
  mkdirSync(dirname(packagePath), { recursive: true });
  await vsce.createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(stage, { recursive: true, force: true });
}
