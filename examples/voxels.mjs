// Builds a house in a world of 10^15 voxels. Views give each part its own coordinates, and write through to the world.
import { coo } from 'ndsift';

const [AIR, STONE, WOOD, GLASS] = [0, 1, 2, 3];
const SYMBOLS = '.#=o';

// The axes are x, y and height.
const world = coo({ shape: [1e6, 1e6, 1e3], dtype: 'uint8', fill: AIR });
const house = world.view('500000:500009', '250000:250007', '60:66');

house.view('...', ':4').assign(STONE);
house.view('1:-1', '1:-1', '1:4').assign(AIR);
house.view('...', 4).assign(WOOD);
house.view(':', '2:-2', 5).assign(WOOD);

// A view of a view: the front wall as one sees it, with the top row first.
const front = house.view(':', 0).transpose().view('::-1');
front.view(3, '1::2').assign(GLASS);
front.view('3:5', 4).assign(AIR);

// The house next door is its mirror image, in wood.
const next = world.view('500012:500021', '250000:250007', '60:66');
next.assign(house.view(':', '::-1'));
next.assign(WOOD, { where: next.eq(STONE) });

for (const row of front.toDense()) console.log(Array.from(row.toTypedArray(), (voxel) => SYMBOLS[voxel]).join(''));
console.log(`${world.nnz} voxels: ${[STONE, WOOD, GLASS].map((kind) => world.countWhere('eq', kind)).join(', ')}`);
console.log(`The door is at ${front.toBaseIndex(4, 4).join(', ')}`);
console.log(`The first window is at ${world.argmaxCoords().join(', ')}`);

const heights = world.lastIndex('ne', AIR, { axis: 2, sparse: true });
console.log(`${heights.nnz} columns are built on, up to height ${heights.max()}`);
