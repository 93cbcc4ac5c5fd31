import { Review } from '../../../../shared/contracts/api/responses.ts';
import { jsonReporter } from '../../../../shared/service/report/json-reporter.ts';
import { iteration, review } from './fixtures.ts';

test("a review is the API's, with no raw control character and no text changed", () => {
  const original = review({ summary: 'a\x1b\x7f\x9b\u202e\r\n\\b' });
  const text = jsonReporter.review(original);
  expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(Review.parse(JSON.parse(text))).toEqual(original);
});

test('status adds the iterations', () => {
  expect(JSON.parse(jsonReporter.status(review(), [iteration()]))).toEqual({ ...review(), iterations: [iteration()] });
});
