// The synthesized stack, read as CloudFormation would read it.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratchDir } from '../../support/scratch.ts';
import { ACCOUNT, arnOf, PROJECT, REGION } from './names.ts';

/** What Ref and Fn::GetAtt give, by type. Secrets are added once moto has named them. */
const OUTPUTS = {
  'AWS::DynamoDB::Table': (id) => ({ Ref: id, Arn: arnOf('dynamodb', `table/${id}`) }),
  'AWS::S3::Bucket': (id) => ({ Ref: id.toLowerCase(), Arn: `arn:aws:s3:::${id.toLowerCase()}` }),
  'AWS::Lambda::Function': (id) => ({ Ref: id, Arn: arnOf('lambda', `function:${id}`) }),
  'AWS::Events::EventBus': (id) => ({ Ref: id, Name: id, Arn: arnOf('events', `event-bus/${id}`) }),
  'AWS::Logs::LogGroup': (id) => ({ Ref: id, Arn: arnOf('logs', `log-group:${id}:*`) }),
  'AWS::IAM::Role': (id) => ({ Ref: id, Arn: `arn:aws:iam::${ACCOUNT}:role/${id}` }),
  'AWS::StepFunctions::StateMachine': (id, { StateMachineName: Name = id }) => {
    const Arn = arnOf('states', `stateMachine:${Name}`);
    return { Ref: Arn, Arn, Name };
  },
};

const PSEUDO_PARAMETERS = {
  'AWS::Partition': 'aws',
  'AWS::Region': REGION,
  'AWS::AccountId': ACCOUNT,
  'AWS::StackName': 'Winnow',
  'AWS::URLSuffix': 'amazonaws.com',
};

export async function synthesizeStack(context) {
  const out = scratchDir();
  const settings = Object.entries(context).flatMap(([name, value]) => ['--context', `${name}=${value}`]);
  const args = ['synth', '--quiet', '--no-notices', '--no-lookups', '--output', out, ...settings];
  await promisify(execFile)(join(PROJECT, 'node_modules/.bin/cdk'), args, { cwd: PROJECT, env: process.env });
  const read = (name) => JSON.parse(readFileSync(join(out, name), 'utf8'));
  const { Resources, Outputs } = read('Winnow.template.json');
  const assets = read('Winnow.assets.json').files;
  const known = new Map(Object.entries(PSEUDO_PARAMETERS).map(([name, Ref]) => [name, { Ref }]));

  function attribute(id, name) {
    const resource = Resources[id];
    const value = (known.get(id) ?? OUTPUTS[resource?.Type]?.(id, resource.Properties ?? {}))?.[name];
    if (value === undefined) throw new Error(`The rig has no value for ${name} of ${id}.`);
    return resolve(value);
  }

  const INTRINSICS = {
    Ref: (id) => attribute(id, 'Ref'),
    'Fn::GetAtt': ([id, name]) => attribute(id, name),
    'Fn::Join': ([separator, parts]) => parts.join(separator),
    'Fn::Split': ([separator, text]) => text.split(separator),
    'Fn::Select': ([index, list]) => list[index],
  };

  function resolve(value) {
    if (Array.isArray(value)) return value.map(resolve);
    if (value === null || typeof value !== 'object') return value;
    const entries = Object.entries(value).map(([key, inner]) => [key, resolve(inner)]);
    const [name = '', argument] = entries[0] ?? [];
    if (name !== 'Ref' && !name.startsWith('Fn::')) return Object.fromEntries(entries);
    if (!INTRINSICS[name]) throw new Error(`The rig cannot evaluate ${name}.`);
    return INTRINSICS[name](argument);
  }

  return {
    outputs: Outputs,
    resolve,
    attribute,
    /** Records the ARN that a service chose. */
    created: (id, Arn) => known.set(id, { Ref: Arn, Id: Arn, Arn }),
    /** Each resource's unresolved properties, with its logical id. */
    all: (...types) =>
      Object.entries(Resources)
        .filter(([, { Type }]) => types.includes(Type))
        .map(([id, { Properties }]) => ({ id, ...Properties })),
    assetOf: ({ S3Key }) => join(out, assets[S3Key.replace(/\.zip$/, '')].source.path),
  };
}
