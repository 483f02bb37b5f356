import { testReferenceCases } from '../support/reference.js';

testReferenceCases('waiting-time');
