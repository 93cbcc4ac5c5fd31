// One test file for all the languages, since each file must start the parser afresh.
import './pairs/c.ts';
import './pairs/c-sharp.ts';
import './pairs/css.ts';
import './pairs/go.ts';
import './pairs/java.ts';
import './pairs/php.ts';
import './pairs/python.ts';
import './pairs/ruby.ts';
import './pairs/rust.ts';
