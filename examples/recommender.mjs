// An item-to-item recommender: score each film by its likeness to those a user rated, and leave out the ones seen.
import { coo } from 'ndsift';
import { filmRatings } from './inputs/simulated.mjs';

const { shape, users, films, stars } = filmRatings();
const ratings = coo({ shape, coords: [users, films], values: stars });

// A film that nobody rated is not a film with no stars, so the mean is of stored entries alone.
const usual = ratings.mean({ axis: 1, stored: true });
const taste = ratings.withValues(ratings.values().sub(usual.take(ratings.coords()[0])));

const unit = taste.div(taste.mul(taste).sum({ axis: 0 }).sqrt());
const likeness = unit.transpose().matmul(unit);

for (const user of [0, 1, 2]) {
  const seen = ratings.view(user);
  const scores = taste.view(user).matmul(likeness);
  // Writing the fill removes an entry, and topk then passes over it.
  scores.assign(0, { where: seen.ne(0) });
  const { indices } = scores.topk(5, { stored: true });
  const favourite = seen.argmax({ stored: true });
  console.log(`User ${user} rated ${seen.nnz} films and loved ${favourite}. Next: ${indices.toTypedArray().join(' ')}`);
}
