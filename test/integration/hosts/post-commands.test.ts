import { parseCommand } from '../../../shared/service/hosts/commands.ts';

const invalid = { invalid: expect.any(String) };

test.each([
  ['/winnow review', { name: 'review', type: 'full' }],
  ['\n /Winnow Review SECURITY please', { name: 'review', type: 'security' }],
  ['/winnow review\r\nThanks', { name: 'review', type: 'full' }],
  ['/winnow review style', invalid],
  ['/winnow dismiss `0a1b2c3d`: a header\nrow', { name: 'dismiss', issueId: '0a1b2c3d', reason: 'a header\nrow' }],
  ['/winnow dismiss intended', { name: 'dismiss', issueId: null, reason: 'intended' }],
  ['/winnow dismiss 0a1b2c3d', invalid],
  [`/winnow approve ${'x'.repeat(3000)}`, { name: 'approve', reason: 'x'.repeat(2000) }],
  ['/winnow approve', invalid],
  ['/winnow approved it', invalid],
  ['/winnow cancel', { name: 'cancel' }],
  ['/winnow', invalid],
  ['> /winnow approve quoted', undefined],
  ['/winnow/config is a path', undefined],
  ['<!-- winnow:reply 1 -->\n\n/winnow approve our own comment', undefined],
])('comment %#', (body, expected) => {
  expect(parseCommand(body)).toEqual(expected);
});
