import { crowdOnEightReviews, crowdOnOneReview } from './crowd.ts';

test('eight commands make one data folder at once, and share its daily cap', () =>
  crowdOnEightReviews({ isFresh: true }));

test('eight commands on one review leave its last iteration standing', () => crowdOnOneReview({ isFresh: false }));
