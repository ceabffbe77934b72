/**
 * Lets code that was compiled to ES5, as the Node builds of TensorFlow.js are, extend a class. It calls the
 * base as a function, and goes on with the object that this returns.
 */
export function es5Base<C extends abstract new (...args: never[]) => object>(base: C): C {
  return new Proxy(base, {
    apply(target, self: object, args): object {
      // Some compilers ignore what is returned, so the fields go to the object that exists already.
      return Object.assign(self, Reflect.construct(target, args, self.constructor));
    },
  });
}
