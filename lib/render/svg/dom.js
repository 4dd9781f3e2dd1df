// Small helpers for the document. This file comes first, so its directive holds for all of them.
"use strict";
/* exported add, addHtml, fitted, columnsOf, numberIn, pointAt, required, set, show */

// East Asian characters and emoji take two columns.
const WIDE = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f300}-\u{3ffff}]/u;

/** @param {string} selector @param {ParentNode} [within] */
function required(selector, within = document) {
  const element = within.querySelector(selector);
  if (!element) throw new Error(`the picture has no ${selector}`);
  return /** @type {SVGGraphicsElement} */ (element);
}

/** @param {Element} element @param {string} attribute */
function numberIn(element, attribute) {
  return Number(element.getAttribute(attribute));
}

/** @param {Element} element @param {Record<string, string | number>} attributes */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Node} parent
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
function addHtml(parent, tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  set(element, attributes);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (parent.appendChild(element));
}

/**
 * By an attribute, which works where styles are forbidden.
 * @param {Element} element @param {boolean} isShown
 */
function show(element, isShown) {
  if (isShown) element.removeAttribute("display");
  else element.setAttribute("display", "none");
}

/** A point of the window, in the picture. @param {number} x @param {number} y */
function pointAt(x, y) {
  return new DOMPoint(x, y).matrixTransform(required("svg").getScreenCTM()?.inverse());
}

/** @param {string} text */
function columnsOf(text) {
  return [...text].reduce((sum, character) => sum + (WIDE.test(character) ? 2 : 1), 0);
}

/** @param {string} text @param {number} columns */
function fitted(text, columns) {
  let head = "";
  let used = 0;
  for (const character of text) {
    used += WIDE.test(character) ? 2 : 1;
    if (used > columns) return `${head}…`;
    if (used < columns) head += character;
  }
  return text;
}
