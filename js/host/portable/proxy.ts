import { proxyForScheme, type Send } from "../network.js";

export const fetchByProxy: Send = (url) => {
  const { variable = "" } = proxyForScheme(new URL(url)) ?? {};
  const problem = `The proxy in ${variable} cannot be used, since this runtime's fetch takes none`;
  return Promise.reject(new Error(problem));
};
