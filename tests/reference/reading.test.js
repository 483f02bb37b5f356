import { testReferenceCases } from '../support/reference.js';

testReferenceCases('reading', ({ call }) => call !== 'fit');
