// Synthesizes the stack around empty bundles: write-templates.ts FOLDER CONTEXT_JSON...
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import cdk from '../../../cdk.json' with { type: 'json' };
import { readSettings } from '../../../infra/settings.ts';
import { WinnowStack } from '../../../infra/stack.ts';

const [folder, ...contexts] = process.argv.slice(2);
const bundle = join(folder, 'bundle');
mkdirSync(bundle);
writeFileSync(join(bundle, 'empty.mjs'), '');

for (const [index, context] of contexts.entries()) {
  const app = new App({ outdir: join(folder, String(index)), context: cdk.context });
  new WinnowStack(app, readSettings(JSON.parse(context)), { api: bundle, workflow: bundle });
  app.synth();
}
