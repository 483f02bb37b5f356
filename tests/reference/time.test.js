import { testReferenceCases } from '../support/reference.js';

testReferenceCases('time');
