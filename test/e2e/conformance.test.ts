import { describe } from 'vitest';
import { testConformance } from './conformance.ts';

describe.each(['etcd', 'valkey'])('%s', (engine) => testConformance(engine));
