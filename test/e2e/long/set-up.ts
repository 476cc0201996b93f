// The files run in any order, and one may leave the lab down or with a fault. So each starts from a repaired lab.
import { beforeAll } from 'vitest';
import { up } from '../../../tools/lab/lab.ts';

beforeAll(() => up());
