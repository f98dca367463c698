$body$
