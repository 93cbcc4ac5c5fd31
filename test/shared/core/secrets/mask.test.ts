import fc from 'fast-check';
import { maskText } from '../../../../shared/core/secrets/mask.ts';
import { MASK } from '../../../../shared/core/secrets/secret.ts';
import {
  armour,
  awsKeyId,
  awsSecret,
  githubToken,
  keyBody,
  password,
  privateKey,
  stripeKey,
} from '../../../support/fake-secrets.ts';

const SECRETS = [
  ['a.ts', 'const client = connect("§");', githubToken],
  ['a.ts', 'connect("§"); // secretlint-disable-line', githubToken],
  ['a.py', 'key_id = "§"', awsKeyId],
  ['a.py', 'AWS_SECRET_ACCESS_KEY = "§"', awsSecret],
  ['a.rb', 'Stripe.setup("§")', stripeKey],
  ['a.ts', "const dbPassword: string = '§';", password],
  ['a.ts', "const key = process.env.JWT_SECRET || '§';", password],
  ['a.ts', "login({ password: '§' });", 'letmein'],
  ['a.json', '{"client_secret" : "§"}', password],
  ['a.xml', '<password>§</password>', password],
  ['a.yml', '  POSTGRES_PASSWORD: §', 'swordfish'],
  ['a.go', 'open("postgres://app:§@db.acme.io/app")', password],
  ['a.sh', 'curl -H "Authorization: Bearer §"', awsSecret],
  ['a.sh', 'SECRET=§;reboot', 'swordfish'],
  ['a.yml', 'password: §', 'sword;fish'],
  ['.npmrc', '//registry.npmjs.org/:_authToken=§', awsSecret],
  ['', 'Log in with password: §', 'hunter2'],
];

const ORDINARY_CODE = [
  'password = input.password',
  'const token = base64Token;',
  'connect(user=user, password=password2)',
  'password: string;',
  "token: '#d8dee9',",
  "type={hidden ? 'password' : 'text'}",
  "if (typeof password === 'string') return;",
  "const PASSWORD = 'password';",
  "{ password: 'Enter your password', token: 'identifier' }",
  "const apiKey = 'x-api-key';",
  'url = "?password=" + password + "&user="+user+"&secret="+secret+"&a"',
  'secret = "{{ vault_secret }}"',
  'const home = "https://registry.acme.io:8443/@scope/name";',
  `const commit = '${'3f7a'.repeat(16)}';`,
];

describe('maskText', () => {
  test.each(SECRETS)('hides only the value in %s: %s', async (path, line, secret) => {
    expect(await maskText(path, line.replace('§', secret))).toBe(line.replace('§', MASK));
  });

  test.each(ORDINARY_CODE)('leaves ordinary code: %s', async (line) => {
    expect(await maskText('a.ts', line)).toBe(line);
    expect(await maskText('', line)).toBe(line);
  });

  test.each(['password: $DB_PASSWORD', 'secrets: inherit', 'id-token: write', 'token: {{ secrets.TOKEN }}'])(
    'leaves a reference in configuration: %s',
    async (line) => expect(await maskText('ci.yml', line)).toBe(line),
  );

  test.each(['.env', 'api/.env.production', 'prod.env'])('hides the values and comments of %s', async (path) => {
    const text = `export HOST=${password}\r\n# OLD=plain\r\nEMPTY=\r\nKEY="first\r\nZk9qR3c1dA=="\r\n`;

    expect(await maskText(path, text)).toBe(
      `export HOST=${MASK}\r\n# OLD=${MASK}\r\nEMPTY=\r\nKEY=${MASK}\r\n${MASK}\r\n`,
    );
  });

  test('keeps values hidden after a rename away from .env', async () => {
    expect(await maskText('notes.txt', 'PIN=1234', '.env')).toBe(`PIN=${MASK}`);
  });

  test('treats a template as ordinary text', async () => {
    expect(await maskText('.env.example', `PORT=3000\nCI=${githubToken}`)).toBe(`PORT=3000\nCI=${MASK}`);
  });

  test.each(['deploy.key', 'id_ed25519', 'missing.p12'])('hides all of the key file %s', async (path) => {
    expect(await maskText(path, 'plain words\n')).toBe(`${MASK}\n`);
  });

  test.each([
    ['as a block', privateKey.join('\n')],
    ['in a JSON string', JSON.stringify({ key: privateKey.join('\n') })],
    ['in joined strings', privateKey.map((line) => `  "${line}\\n" +`).join('\r\n')],
    ['without its end', privateKey.slice(0, 3).join('\n')],
    ['without its start', privateKey.slice(-3).join('\n')],
    ['with neither end', keyBody.slice(3, 6).join('\n    ')],
  ])('hides a private key %s', async (_, text) => {
    const masked = await maskText('a.txt', text);

    expect(keyBody.filter((line) => masked.includes(line.slice(2, 10)))).toEqual([]);
  });

  test('leaves a certificate, and code between armour lines', async () => {
    const certificate = [armour('BEGIN', 'CERTIFICATE'), ...keyBody, armour('END', 'CERTIFICATE')].join('\n');
    const code = `// ${armour('BEGIN')}\nrun(input);\n// ${armour('END')}`;

    expect(await maskText('ca.crt', certificate)).toBe(certificate);
    expect(await maskText('a.ts', code)).toBe(code);
  });

  test('keeps the line count, and changes nothing the second time', async () => {
    const lines = [
      ...SECRETS.map(([, line, secret]) => line.replace('§', secret)),
      ...ORDINARY_CODE,
      ...privateKey,
      '',
    ];
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom('', 'a.ts', 'a.yml', '.env', 'a.pem'),
        fc.array(fc.constantFrom(...lines), { maxLength: 12 }),
        fc.constantFrom('\n', '\r\n'),
        async (path, chosen, ending) => {
          const text = chosen.join(ending);
          const masked = await maskText(path, text);
          expect(masked.split(ending)).toHaveLength(text.split(ending).length);
          expect(await maskText(path, masked)).toBe(masked);
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });

  test('hides every secret on a minified line', async () => {
    const line = (secret) => `f({password:"${secret}"});`.repeat(10_000);

    expect(await maskText('a.min.js', line(password))).toBe(line(MASK));
  });
});
