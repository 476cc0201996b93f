import { beforeAll, describe } from 'vitest';
import { up } from '../../../tools/lab/lab.ts';
import { testConformance } from '../conformance.ts';

beforeAll(() => up());

describe('zookeeper', () => testConformance('zookeeper'));
describe.each(['15', '18'])('postgres %s', (version) => testConformance('postgres', version));
