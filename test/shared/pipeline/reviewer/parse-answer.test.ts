import { z } from 'zod';
import { parseAnswer } from '../../../../shared/pipeline/reviewer/parse-answer.ts';

const Answer = z.object({ notes: z.array(z.object({ text: z.string() })) });
const answer = { notes: [{ text: 'Quotes {"a": 1} and ```' }] };
const json = JSON.stringify(answer, null, 2);
const fenced = `\`\`\`json\n${json}\n\`\`\`\n`;

test.each([
  ['alone', json],
  ['in a fence', fenced],
  ['after reasoning', `The guard \`if (a) { return "b"; }\` is gone.\n\n${json}\n`],
  ['in a fence after reasoning', `First:\n\`\`\`ts\nf({ a: 1 });\n\`\`\`\nSo:\n${fenced}`],
])('an answer %s is accepted', (_, text) => {
  expect(parseAnswer(Answer, text)).toEqual(answer);
});

test.each([
  ['prose alone', 'Looks fine.'],
  ['prose after the object', `${json} But I could not read it all.`],
  ['prose after the fence', `${fenced}But I could not read it all.`],
  ['two answers', `${json}\nOn reflection:\n{"notes":[]}`],
  ['two fenced answers', fenced + fenced],
  ['an answer after an object of another shape', `{"text":"A bug"}\n{"notes":[]}`],
  ['an answer inside an unfinished one', '{"notes":[{"notes":[]}'],
  ['an answer inside a list', `[${json}]`],
])('%s is refused', (_, text) => {
  expect(parseAnswer(Answer, text)).toBeUndefined();
});
