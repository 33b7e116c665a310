// The build replaces this module with a bundle, which is a small part of these packages' size.
export { getRequestListener } from "@hono/node-server";
export { type Context, Hono } from "hono";
export { deleteCookie, getCookie, setCookie } from "hono/cookie";
