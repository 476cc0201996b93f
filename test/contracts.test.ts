import { describe } from 'vitest';
import { apiContract } from './contracts/api/contract.ts';
import { withModelApi } from './contracts/api/model.ts';
import { engineContract } from './contracts/engine/contract.ts';
import { withModelEngines } from './contracts/engine/model.ts';

describe('the model of the API server', () => apiContract(withModelApi));
describe('the model of the engine', () => engineContract(withModelEngines));
