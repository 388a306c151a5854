module.exports = { full: require('ndsift'), slim: require('ndsift/slim') };
