export { staticRegexReplace, stringNGrams, stringSplit, stringToHashBucketFast } from './strings';
