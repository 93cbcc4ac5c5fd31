// What the model is sent, and the verdict, for secrets as infrastructure writes them and for their lookalikes.
import { maskText } from '../../../../shared/core/secrets/mask.ts';
import { MASK } from '../../../../shared/core/secrets/secret.ts';
import { armour, base64, encoded, keyBody, passphrase, password } from '../../../support/fake-secrets.ts';
import { openHarness } from '../../../support/harness.ts';
import { patchAdding } from '../../../support/patches.ts';
import { createBranch } from '../../../support/repository.ts';
import { findsNothing } from '../../../support/scripted-model.ts';

const manifest = (kind: string, body: string): string =>
  `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: db\n${body}`;

/** By path: the text, and what stands for § if not the password. */
const SECRETS: Record<string, [string, string?]> = {
  'pod.yaml': ['env:\n  - name: DB_PASSWORD\n    value: "§"\n  - name: MODE\n    value: fast'],
  'reversed.yaml': ['env:\n- value: § # old\n  name: DB_PASSWORD\n- value: fast\n  name: MODE'],
  'folded.yaml': ['- name: GPG_PASSPHRASE\n  value: >-\n    §', passphrase],
  'flow.yaml': ['env: [{name: MODE, value: fast}, {name: DB_PASSWORD, value: §}]'],
  'task.json': ['[{"value": "§",\n"name": "DB_PASSWORD"}, {"name": "MODE", "value": "fast"}]'],
  'parameters.json': ['[{"ParameterKey": "DBPassword", "ParameterValue": "§"}]'],
  'stack.yaml': ['Parameters:\n  DBPassword:\n    Type: String\n    Default: §'],
  'helm.tf': ['set {\n  name  = "auth.rootPassword"\n  value = "§"\n}'],
  'variables.tf': ['variable "db_password" {\n  default = "§"\n}'],
  'pod.go': ['package a\n\nvar v = EnvVar{Name: "DB_PASSWORD", Value: "§"}'],
  'web.config': ['<add key="Mode" value="fast"/>\n<add value="§" key="SmtpPassword"/>'],
  'site.xml': ['<property>\n  <name>db.password</name>\n  <value>§</value>\n</property>'],
  'beans.xml': ['<property name="password"><value>§</value></property>'],
  'create.sql': ["CREATE USER app WITH PASSWORD '§';"],
  'alter.sql': ["alter role app\n  password '§';"],
  'mysql.sql': ["CREATE USER 'a'@'%' IDENTIFIED WITH mysql_native_password BY '§';"],
  'phrase.sql': ["create user app identified by '§';", passphrase],
  'inline.yaml': [manifest('Secret', 'data: {admin: §}'), base64(password)],
  Makefile: ['DB_PASSWORD = §'],
  'oracle.sql': ['CREATE USER app IDENTIFIED BY §;'],
  'login.sql': ["CREATE LOGIN app WITH PASSWORD = N'§';"],
  'data.yaml': [
    `${manifest('ConfigMap', 'data:\n  a: fast')}\n---\n${manifest('Secret', 'data:\n  url: §')}`,
    base64(password),
  ],
  'sorted.yaml': ['data:\n  password: §\nkind: Secret', base64('swordfish')],
  'string.yaml': [manifest('Secret', 'stringData:\n  mode: fast\n  admin: §')],
  'object.json': ['{"data": {"admin": "§"}, "kind": "Secret"}', base64(password)],
  'flag.sh': ['tool --db-password § --mode fast'],
  'mysql.sh': ['mysql -u root -p§ shop'],
  'curl.sh': ['curl -u admin:§ https://acme.io'],
  'args.yaml': ['args:\n  - --password\n  - §'],
  'api.Dockerfile': ['FROM node\nENV DB_PASSWORD §'],
  'appsettings.json': ['{"Default": "Server=db;User Id=app;Password=§;"}'],
  'dsn.go': ['package a\n\nconst dsn = "app:§@tcp(db:3306)/shop"'],
  'redis.conf': ['requirepass §'],
  '.env': ['MODE=fast\nADMIN_PASSWORD="§"', passphrase],
  'api/.env': ['JWT_SECRET=§', passphrase.replaceAll(' ', '-')],
};

const LOOKALIKES: Record<string, string> = {
  'sealed.yaml': manifest('SealedSecret', `spec:\n  encryptedData:\n    password: Ag${encoded(120)}`),
  'sops.yaml': manifest('Secret', `data:\n  password: ENC[AES256_GCM,data:${encoded(24)},type:str]`),
  'vault.yml': `db_password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  ${'6231'.repeat(20)}`,
  'values.yaml': 'existingSecret: pg-creds-7f9c8d6b5k\nsecretName: pg-creds-7f9c8d6b5k',
  'ref.yaml':
    '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: pg-7f9c8d6b5k\n      key: password\n- value: fast',
  'arn.json': '{"name": "DB_PASSWORD", "value": "arn:aws:ssm:eu-west-1:210987654321:parameter/db"}',
  'path.yaml': 'password: vault:kv2/data/eu1/db2#pw\nsecret: projects/8812/secrets/db2/versions/3',
  'templates/secret.yaml': manifest('Secret', 'data:\n  password: {{ .Values.password | b64enc }}'),
  'variable.yaml': `- name: DB_PASSWORD\n  value: \${DB_PASSWORD}\n- name: B_PASSWORD\n  value: !Ref Db1Password`,
  'role.sql': `ALTER ROLE app PASSWORD '\${PW}';\nALTER ROLE b PASSWORD :'pw';`,
  'zh.json': '{"weakPassword": "密码需8到64位，含1个A-Z字母"}',
  'ja.yml': 'weakPassword: パスワードは8文字以上64文字以下でA-Zを1つ含めてください',
  'de.json': '[{"key": "weakPassword", "value": "Das Passwort braucht 8 bis 64 Zeichen"}]',
  'en.json': '[{"key": "WEAK_PASSWORD", "value": "That one is too easy to guess."}]',
  'es.json': '{"password": {"value": "Contraseña:"}}',
  'strings.xml': '<string name="password">Passwort</string>',
  'compose.yaml': '- name: POSTGRES_PASSWORD\n  value: postgres',
  'a/.env': `# Ask the team.\nAPI_KEY=\nB_SECRET=""\nDB_PASSWORD=\${PW}\nPORT=80 # web`,
  'b/.env': `CA="${[armour('BEGIN', 'CERTIFICATE'), ...keyBody, armour('END', 'CERTIFICATE')].join('\n')}"`,
  'ca.pem': [armour('BEGIN', 'CERTIFICATE'), ...keyBody, armour('END', 'CERTIFICATE')].join('\n'),
  'test/.env': `DB_PASSWORD=${password}`,
  'examples/.env': `DB_PASSWORD=${password}`,
  '.env.test': 'DB_PASSWORD=123456',
};

async function review(change: unknown) {
  const harness = await openHarness({ answer: findsNothing });
  const { result } = await harness.review(change);
  return { ...result, sent: JSON.stringify(harness.api.calls.map(({ body }) => body)) };
}

test('every form is masked, and blocks', async () => {
  const files = Object.entries(SECRETS).map(([path, [text, secret = password]]) => [path, text.replace('§', secret)]);

  const { issues, assessment, sent } = await review(patchAdding(Object.fromEntries(files)));

  const blocked = issues.filter(({ severity }) => severity === 'high').map(({ path }) => path);
  expect(blocked.sort()).toEqual(Object.keys(SECRETS).sort());
  expect(assessment).toBe('request_changes');
  expect(Object.keys(SECRETS).filter((path) => !sent.includes(path))).toEqual([]);
  expect(Object.values(SECRETS).filter(([, secret = password]) => sent.includes(secret))).toEqual([]);
});

test.each(Object.entries(SECRETS))('tools see all of %s but its secret', async (path, [text, secret = password]) => {
  const masked = await maskText(path, text.replace('§', secret));

  expect(masked.replaceAll('"', '')).toBe(text.replace('§', MASK).replaceAll('"', ''));
});

test('references, ciphertext, translations and made-up values are approved', async () => {
  const { issues, files, assessment, sent } = await review(patchAdding(LOOKALIKES));

  expect(issues).toEqual([]);
  expect(files.filter(({ disposition }) => disposition !== 'reviewed')).toEqual([]);
  expect(assessment).toBe('approve');
  expect(sent).toContain('.Values.password');
});

describe('a hunk far below `kind: Secret`', () => {
  const values = Array.from({ length: 12 }, (_, index) => base64(`${password}${index}`));
  const data = `data:\n${values.map((value, index) => `  k${index}: ${value}\n`).join('')}`;
  const before = `${manifest('Secret', data)}---\n${manifest('ConfigMap', 'data:\n  mode: slow\n')}`;
  const next = base64(`${password}next`);
  const after = before.replace(values[7], next).replace('slow', 'fast');

  test.each(['snapshot', 'patch', 'patch without context or headings'])('leaks no line of a %s', async (source) => {
    const repository = createBranch({ 'db.yaml': before }, { 'db.yaml': after });
    const bare = source.includes('without');
    const patch = bare
      ? repository.git('diff', '-U0', 'main').replace(/ @@.*/g, ' @@')
      : repository.git('diff', 'main');

    const { assessment, sent } = await review(source === 'snapshot' ? repository : `${patch.trimEnd()}\n`);

    expect(assessment).toBe(bare ? 'needs_discussion' : 'request_changes');
    expect(sent).toContain('mode: fast');
    expect([...values, next].filter((value) => sent.includes(value))).toEqual([]);
  });
});

test('a value stays masked when the name beside it changes', async () => {
  const pod = (name: string) => ({ 'pod.yaml': `env:\n  - name: ${name}\n    value: ${password}\n` });

  const { sent } = await review(createBranch(pod('DB_PASSWORD'), pod('OTHER')));

  expect(sent).toContain('OTHER');
  expect(sent).not.toContain(password);
});

describe('an environment file', () => {
  const edit = (before: string, after: string) =>
    review(createBranch({ '.env.production': before }, { '.env.production': after }));

  test('shows a switch that changes', async () => {
    const { sent, assessment } = await edit('PIN=739154\nAUTH_DISABLED=false\n', 'PIN=739154\nAUTH_DISABLED=true\n');

    expect(sent).toContain('AUTH_DISABLED=true');
    expect(sent).not.toContain('739154');
    expect(assessment).toBe('approve');
  });

  test('needs a person for a changed value that stays masked, and is still read', async () => {
    const { files, sent, assessment } = await edit('PIN=739154\nMODE=slow\n', 'PIN=739155\nMODE=fast\n');

    expect(files).toMatchObject([{ disposition: 'unreviewed', reasonCode: 'masked_value' }]);
    expect(sent).toContain('MODE=fast');
    expect(sent).not.toContain('73915');
    expect(assessment).toBe('needs_discussion');
  });

  test('needs nobody when variables are moved or removed', async () => {
    const { assessment } = await edit('PIN=1234\nA=1\nB=2\nSALT=pepper\n', 'A=1\nB=2\nexport PIN=1234\n');

    expect(assessment).toBe('approve');
  });

  test.each([
    'NODE_ENV=production',
    'REQUIRE_PASSWORD=false',
    'TOKEN_TTL=31536000',
    'REGION="us-east-1"',
    'HOST=0.0.0.0',
    'HOST=192.168.10.200',
    'ORIGINS=https://acme.io,http://localhost:3000/api/v1',
    'DATABASE_URL=postgres://db.internal:5432/shop?sslmode=disable',
    `DATABASE_URL=postgres://\${USER}:\${PASSWORD}@db/shop`,
    'DB_PASSWORD=op://prod/db/password',
  ])('shows %s', async (line) => expect(await maskText('.env', line)).toBe(line));

  test.each([
    'DB_PASSWORD=123456',
    'PIN=1234',
    'DBPASS=swordfish',
    'PASSWORD_ADMIN=swordfish',
    'STRIPE_KEY=short',
    `DB_PASSWORD=\${PW:-swordfish}`,
    `WORDS=${passphrase}`,
    `OTHER=${password}`,
    'CARD_OF_OURS=4000056655665556',
    'DATABASE_URL=postgres://app:swordfish@db/shop',
    'REDIS=redis://:swordfish@cache',
    'FEED=https://acme.io/feed?key=swordfish',
    `ALERTS=https://hooks.acme.io/${encoded(24)}`,
    'COMMAND=$(curl acme.io)',
  ])('hides %s', async (line) => expect(await maskText('.env', line)).toBe(`${line.split('=')[0]}=${MASK}`));
});
