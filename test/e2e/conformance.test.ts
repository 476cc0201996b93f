import { describe } from 'vitest';
import { testConformance } from './conformance.ts';

describe('valkey', () => testConformance('valkey'));
